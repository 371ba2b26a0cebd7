// code-server with the packaged VSIX installed, driven through Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { codeServer } from "../../scripts/programs.mjs";
import { root } from "../../scripts/setup.mjs";
import { vsixOf } from "../../scripts/targets.mjs";
import { launchBrowser, pause, until } from "./machine.mjs";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.tips.enabled": false,
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "terminal.integrated.gpuAcceleration": "off",
  "terminal.integrated.defaultProfile.linux": "sh",
  "terminal.integrated.profiles.linux": { sh: { path: "/bin/sh" } },
};

// A view that was hidden comes back without its purpose, so it is then known by lying beside the activity bar.
const IN_SIDEBAR = ':is([src*="purpose=webviewView"], [style*="left: 48px"] > *)';

export class Editor {
  /** `open` is a folder, or a .code-workspace file. `others` are more VSIX files to install.
   * `prepare` is given the editor once they are installed, before it starts. */
  static async start(
    machine,
    open,
    {
      settings = {},
      target,
      vsix = vsixOf(target),
      others = [],
      prepare,
      trust = false,
      viewport = { width: 1280, height: 800 },
    } = {},
  ) {
    const editor = new Editor();
    editor.data = join(machine.folder, "editor");
    editor.configure(settings);
    // It needs the Node that it came with.
    const env = { ...machine.env, PATH: dirname(codeServer) + delimiter + machine.env.PATH, EXTENSIONS_GALLERY: "{}" };
    const folders = ["--user-data-dir", editor.data, "--extensions-dir", join(editor.data, "extensions")];
    editor.install = (files = [vsixOf(target)]) => {
      const installs = files.flatMap((file) => ["--install-extension", file]);
      execFileSync(codeServer, [...folders, ...installs], { env, stdio: "ignore" });
    };
    editor.install([vsix, ...others]);
    prepare?.(editor);

    const quiet = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    const flags = [...folders, ...quiet, ...(trust ? [] : ["--disable-workspace-trust"])];
    editor.server = spawn(codeServer, flags, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    let said = "";
    editor.server.stdout.on("data", (data) => (said += data));
    const [address] = await until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(said), 60_000);
    editor.url = `${address}/?${open.endsWith(".code-workspace") ? "workspace" : "folder"}=${encodeURIComponent(open)}`;

    editor.browser = await launchBrowser();
    editor.context = await editor.browser.newContext({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
    editor.context.setDefaultTimeout(20_000);
    await editor.openWindow();
    return editor;
  }

  configure(settings) {
    this.settings = { ...SETTINGS, ...this.settings, ...settings };
    for (const scope of ["User", "Machine"]) {
      mkdirSync(join(this.data, scope), { recursive: true });
      writeFileSync(join(this.data, scope, "settings.json"), JSON.stringify(this.settings));
    }
  }

  async openWindow() {
    this.page = await this.context.newPage();
    await this.page.goto(this.url);
    await this.icon.waitFor({ timeout: 60_000 });
    return this.page;
  }

  /** In a browser, VS Code saves its layout every five seconds, and may not finish doing so as the page closes. */
  async reload() {
    await pause(7000);
    await this.page.reload();
  }

  /** The folder into which the extension is installed. */
  get extension() {
    const names = readdirSync(join(this.data, "extensions"));
    const ours = names.find((name) => name.startsWith("session-outline."));
    return join(this.data, "extensions", ours);
  }

  get icon() {
    return this.page.locator('.activitybar .action-item:has([aria-label^="Session Outline"])');
  }

  /** The sidebar's page. */
  get view() {
    return this.frame(IN_SIDEBAR);
  }

  get reader() {
    return this.frame(`:not(${IN_SIDEBAR})`);
  }

  frame(kind) {
    const outer = this.page.locator(`iframe.webview[src*="extensionId=session-outline.claude-session-outline"]${kind}`);
    return outer.first().contentFrame().frameLocator("#active-frame");
  }

  row(text) {
    return this.view.locator(".item", { has: this.view.locator(".row", { hasText: text }) });
  }

  /** A row of the Sessions view, by its title or its group's. */
  session(text) {
    return this.pane("Sessions").locator(".monaco-list-row", { hasText: text });
  }

  /** Opens Search Sessions, and waits until the search of the query has ended. */
  async search(query) {
    await this.ours("Search Sessions");
    await this.pickTitle.filter({ hasText: "Search Sessions" }).waitFor();
    await this.page.locator(".quick-input-box input").fill(query);
    await this.pickTitle.filter({ hasText: /\d hits?$/ }).waitFor();
  }

  get pickTitle() {
    return this.page.locator(".quick-input-title");
  }

  async showSession(title) {
    await this.leaveTooltip();
    await this.session(title).getByText(title).click();
  }

  /** The tooltip of one row covers the next. */
  leaveTooltip() {
    return this.page.mouse.move(700, 5);
  }

  pane(name) {
    return this.page.locator(".part.sidebar .pane", { has: this.page.locator(`.pane-header h3:text-is("${name}")`) });
  }

  /** A button that shows only under the pointer, as in a view's title or on a row. */
  async press(part, name) {
    await until(async () => {
      await this.leaveTooltip();
      await part.hover({ position: { x: 60, y: 10 }, timeout: 2000 });
      await part.locator(`.action-label[aria-label^="${name}"]`).click({ timeout: 2000 });
      return true;
    });
  }

  /** Returns once its shell takes input. */
  async openTerminal(command = "Terminal: Create New Terminal") {
    await this.command(command);
    await until(() => this.page.locator(".terminal.xterm.focus .xterm-rows", { hasText: /^\s*[#$]\s*$/ }).count());
  }

  clearNotifications() {
    return this.command("Notifications: Clear All Notifications");
  }

  get picks() {
    return this.page.locator(".quick-input-list .monaco-list-row");
  }

  /** Less a hint about the terminal that older editors show. */
  get toasts() {
    const hasNotText = "Some keybindings don't go to the terminal";
    return this.page.locator(".notifications-toasts .notification-list-item", { hasNotText });
  }

  async command(title) {
    const input = this.page.locator(".quick-input-box input");
    await until(async () => {
      // An open palette never gains the commands of an extension that loads after it.
      if (await input.isVisible()) await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await input.waitFor({ timeout: 2000 });
      // A webview takes the keyboard some time after the command that shows it, and would get what is typed here.
      await input.evaluate((box, text) => {
        box.value = text;
        box.dispatchEvent(new window.Event("input"));
      }, `>${title}`);
      await this.picks.filter({ hasText: title }).first().click({ timeout: 2000 });
      return true;
    });
  }

  ours(title) {
    return this.command(`Claude Session Outline: ${title}`);
  }

  clipboard() {
    return this.page.evaluate(() => window.navigator.clipboard.readText());
  }

  async setSidebarWidth(width) {
    const box = await this.page.locator(".part.sidebar").boundingBox();
    await this.page.mouse.move(box.x + box.width, 400);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + width, 400, { steps: 4 });
    await this.page.mouse.up();
    await pause(200);
  }

  /** What Show Logs shows. */
  log() {
    const files = readdirSync(join(this.data, "logs"), { recursive: true });
    const ours = files.filter((file) => file.endsWith("Claude Session Outline.log"));
    return ours.map((file) => readFileSync(join(this.data, "logs", file), "utf8")).join("");
  }

  sidecars() {
    const listing = execFileSync("ps", ["-eww", "-o", "pid=,args="], { encoding: "utf8" }).split("\n");
    return listing
      .filter((line) => line.includes(this.data) && line.includes("launch.py"))
      .map((line) => parseInt(line));
  }

  /** After a failed test, for whoever has to find out why. */
  async keepEvidence(t) {
    if (t.passed === false || t.error) await this.screenshot(this.page, `failed ${t.name}`);
  }

  screenshot(part, name) {
    return part.screenshot({ path: join(root, ".cache", "screenshots", `${name.replace(/\W+/g, "-")}.png`) });
  }

  async stop() {
    await this.browser?.close();
    const ended = once(this.server, "exit");
    process.kill(-this.server.pid, "SIGKILL");
    await ended;
  }
}
