// The built page in Chromium, under its real CSP, connected to the real sidecar. Only VS Code itself is stood in for.
import { spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { python, root } from "../../scripts/setup.mjs";
import { launchBrowser, pause, scratchMachine } from "./machine.mjs";
import { importSource } from "./source.mjs";
import { Transcript } from "./transcript.mjs";

const { pageHtml } = await importSource("extension/views/html.ts");
const ORIGIN = "http://page.test";

/** Gives each test of the file a new machine, page and transcript, as fields of the object returned. */
export function useWebview() {
  const it = {};
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  beforeEach(async () => {
    it.machine = scratchMachine();
    mkdirSync((it.workspace = join(it.machine.folder, "shop")));
    it.store = it.machine.env.CLAUDE_CONFIG_DIR;
    it.transcript = new Transcript(it.store, it.workspace);
    it.page = await browser.newPage({ viewport: { width: 300, height: 600 } });
    it.page.setDefaultTimeout(10_000);
    Object.assign(it, { posted: [], updates: [], strays: [], errors: [], state: undefined, dropNext: false });
    it.delay = undefined; // Gives the milliseconds by which the reply to a request is to be late.
    it.page.on("pageerror", (error) => it.errors.push(error));
    it.row = (text) => it.page.locator(".item", { has: it.page.locator(".row", { hasText: text }) });
    it.send = (message) => it.page.evaluate((data) => window.postMessage(data), message).catch(() => undefined);
    it.surroundings = { compact: false, showsCost: true, focused: true, readers: [], lastSeen: {} };
    it.surround = (more) => it.send({ type: "surroundings", surroundings: Object.assign(it.surroundings, more) });
    it.last = (type) => it.posted.findLast((message) => message.type === type);
    it.topOf = async (text) => Math.round((await it.row(text).boundingBox()).y);
    it.many = (count, answer = "") => {
      for (let n = 1; n <= count; n++) it.transcript.turn(`Prompt ${n}.`, `Answer ${n}.${answer}`);
    };
    it.open = ({ reader = false } = {}) => open(it, reader);
  });
  afterEach(async () => {
    await it.page.close();
    it.connection?.dispose();
    it.sidecar?.kill("SIGKILL");
    it.machine.remove();
    if (it.errors.length) throw it.errors[0];
  });
  return it;
}

async function open(it, reader) {
  it.sidecar = spawn(python, ["-m", "session_outline", "serve"], { env: it.machine.env });
  const connection = (it.connection = createMessageConnection(it.sidecar.stdout, it.sidecar.stdin));
  const ask = (method, params) => connection.sendRequest(`sessionOutline/${method}`, params);
  connection.onNotification("sessionOutline/change", (update) => {
    it.updates.push(update);
    if (it.dropNext) it.dropNext = false;
    else it.send({ type: "change", update });
  });
  connection.listen();
  const workspaceFolders = [{ uri: pathToFileURL(it.workspace).href, name: "shop" }];
  await connection.sendRequest("initialize", { capabilities: {}, workspaceFolders });
  await connection.sendNotification("initialized", {});
  it.ask = ask;
  it.search = async (query) => {
    const hits = [];
    connection.onNotification("sessionOutline/hits", (arrived) => hits.push(...arrived.hits));
    await ask("search", { token: 1, query, tools: true });
    return hits;
  };

  await it.page.exposeFunction("toShell", async (message) => {
    it.posted.push(message);
    const { type, id, method, params } = message;
    if (type === "seen") it.surroundings.lastSeen[message.session] = message.seen;
    if (type === "ready") await it.surround();
    const view = reader ? { view: "reader", session: it.transcript.id } : { view: "sidebar" };
    if (type === "ready" || type === "snapshot") await ask("openView", view);
    if (type !== "ask") return;
    const reply = await ask(method, params).then(
      (result) => ({ result }),
      ({ message: error }) => ({ error }),
    );
    if (it.delay) await pause(it.delay(method));
    await it.send({ type: "reply", id, ...reply });
  });
  await it.page.addInitScript(() => {
    document.addEventListener("DOMContentLoaded", () => {
      document.documentElement.style.setProperty("--vscode-font-size", "13px");
      document.documentElement.style.setProperty("--vscode-font-family", "sans-serif");
    });
    window.acquireVsCodeApi = () => ({
      postMessage: (message) => void window.toShell(message).catch(() => undefined),
      getState: () => JSON.parse(window.sessionStorage.state ?? "null"),
      setState: (state) => (window.sessionStorage.state = JSON.stringify(state)),
    });
  });
  const html = pageHtml({ base: ORIGIN, source: ORIGIN, nonce: "0123", reader });
  await it.page.route("**/*", (route) => {
    const { origin, pathname } = new URL(route.request().url());
    if (origin === ORIGIN && pathname === "/") return route.fulfill({ contentType: "text/html", body: html });
    if (origin === ORIGIN && /^\/(main\.(js|css)|codicon\.ttf)$/.test(pathname))
      return route.fulfill({ path: join(root, "out", "page", pathname) });
    it.strays.push(route.request().url());
    return route.abort();
  });
  await it.page.goto(ORIGIN);
  await it.page.locator(".item, .notice").first().waitFor();
}
