// Resuming in a workspace of several folders, with stand-ins for the agents; settings; and restarts of the sidecar.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { Agent } from "../support/agent.mjs";
import { Editor } from "../support/editor.mjs";
import { pause, scratchMachine, until } from "../support/machine.mjs";
import { Rollout } from "../support/rollout.mjs";
import { Transcript } from "../support/transcript.mjs";

const machine = scratchMachine();
const [web, api, bin, store, codexHome] = ["web", "api", "bin", "store", "codex-store"].map((name) =>
  join(machine.folder, name),
);
const [file, starts, tmuxSocket] = ["both.code-workspace", "starts", "tmux"].map((name) => join(machine.folder, name));
const checkout = join(machine.folder, "main");
const locations = { claude: store, codex: codexHome };
const LONG = `${"Please look at the checkout and tell me what is wrong there. ".repeat(3)}Mind the zebra`;
let editor, codex, background;

before(async () => {
  for (const folder of [checkout, join(api, ".vscode"), bin]) mkdirSync(folder, { recursive: true });
  const git = ["-c", "user.name=T", "-c", "user.email=t@example.com"];
  for (const words of [["init"], ["commit", "--allow-empty", "--message=Start"], ["worktree", "add", web]]) {
    execFileSync("git", [...git, ...words], { cwd: checkout, env: machine.env, stdio: "ignore" });
  }
  for (const [name, variable] of Object.entries({ claude: "CLAUDE_CONFIG_DIR", codex: "CODEX_HOME" })) {
    const script = `#!/bin/sh\necho "$$ $PWD $${variable} $*" >> ${starts}\necho "${name} is up"\nexec sleep 600\n`;
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  }
  const settings = { "sessionOutline.previousPaths": ["/old/unclear"] };
  writeFileSync(file, JSON.stringify({ folders: [{ path: web }, { path: api }], settings }));
  writeFileSync(
    join(api, ".vscode", "settings.json"),
    JSON.stringify({ "sessionOutline.previousPaths": ["/old/backend"] }),
  );
  new Transcript(store, web).turn(LONG, "Yes.");
  for (let number = 8; number >= 1; number--) {
    new Transcript(store, web).turn(`Chore ${number}`, "Yes.");
    await pause(5);
  }
  new Transcript(store, "/old/backend").turn("From the backend", "Yes.");
  new Transcript(store, "/old/unclear").turn("From who knows", "Yes.");
  codex = new Rollout(codexHome, web).user("Codex chore").finish("Yes.");
  editor = await Editor.start(machine, file, {
    settings: {
      "sessionOutline.locations": locations,
      "workbench.editor.useModal": "off",
      "terminal.integrated.env.linux": { PATH: `${bin}:\${env:PATH}` },
    },
    viewport: { width: 1280, height: 1900 },
  });
  await editor.icon.click();
});
afterEach((t) => editor.keepEvidence(t));
after(async () => {
  background?.stop();
  spawnSync("tmux", ["-S", tmuxSocket, "kill-server"]);
  await editor?.stop();
  machine.remove();
});

const title = (text) => editor.view.locator("h1", { hasText: text }).waitFor();
const screen = (text) => editor.page.locator(".terminal.xterm.focus", { hasText: text }).waitFor();
const openTerminal = () => editor.openTerminal("Terminal: Create New Terminal (In Active Workspace)");
const allStarts = () => (existsSync(starts) ? readFileSync(starts, "utf8").trim().split("\n") : []);

/** The process, folder, store and arguments of the agent that `act` starts. */
async function startedBy(act) {
  const before = allStarts().length;
  await act();
  return (await until(() => allStarts()[before])).split(" ");
}

test("Switch Session loses no press of Down", async () => {
  await editor.ours("Switch Session");
  await editor.picks.filter({ hasText: "Chore 1" }).waitFor();
  for (const wait of [30, 60, 70, 80, 90, 110, 150, 200]) {
    await editor.page.keyboard.press("ArrowDown");
    await pause(wait);
  }
  await editor.page.keyboard.press("Enter");
  await title("Chore 6");
});

test("Switch Session pins what a pasted filter finds, also by a late word of a title", async () => {
  for (const [filter, found] of Object.entries({ "Chore 2": "Chore 2", zebra: "Please look" })) {
    await editor.ours("Switch Session");
    await editor.page.getByPlaceholder("Choose a session to pin it").waitFor();
    await editor.page.keyboard.insertText(filter);
    await editor.page.keyboard.press("Enter");
    await title(found);
  }
  await editor.ours("Switch Session");
  await editor.page.getByPlaceholder("Choose a session to pin it").fill("zebra");
  await until(async () => (await editor.picks.count()) === 1);
  await editor.page.keyboard.press("Escape");
});

test("a wrong setting is named, and the pin stays", async () => {
  for (const [name, wrong, right] of [
    ["pythonPath", null, ""],
    ["sources", ["cluade"], ["claude", "codex"]],
  ]) {
    editor.configure({ [`sessionOutline.${name}`]: wrong });
    await editor.toasts.filter({ hasText: `sessionOutline.${name} is ignored` }).waitFor();
    await title("Please look");
    editor.configure({ [`sessionOutline.${name}`]: right });
    await editor.clearNotifications();
  }
});

test("a mistyped location is named, and Open Settings leads to that setting", async () => {
  editor.configure({ "sessionOutline.locations": { ...locations, claude: `${store}-typo` } });
  await editor.view.getByText(`${store}-typo`).waitFor();
  await editor.ours("Follow Latest");
  await title("Codex chore");
  await editor.view
    .locator(".banner", { hasText: `${store}-typo` })
    .getByText("Open Settings")
    .click();
  await editor.page.locator(".settings-editor .setting-item-label", { hasText: "Locations" }).waitFor();
  editor.configure({ "sessionOutline.locations": locations });
  await editor.view.locator(".banner").waitFor({ state: "detached" });
});

test("Open Settings lands on the workspace's, where a previous path applies to it alone", async () => {
  await editor.ours("Open Settings");
  await editor.page.locator(".settings-tabs-widget .action-label.checked", { hasText: "Workspace" }).waitFor();
  await editor.page.locator(".settings-editor .setting-item-label", { hasText: "Previous Paths" }).waitFor();
  await editor.command("View: Close All Editors");
});

test("a sidecar that is killed, also while it starts, comes back on the same session", async () => {
  await editor.showSession("Chore 4");
  await title("Chore 4");
  const killed = [];
  while (killed.length < 3) {
    const pid = await until(() => editor.sidecars().find((pid) => !killed.includes(pid)));
    process.kill(pid, "SIGKILL");
    killed.push(pid);
  }
  await editor.ours("Switch Session");
  await editor.picks.filter({ hasText: "Chore 4" }).filter({ hasText: "on show" }).waitFor();
  await editor.page.keyboard.press("Escape");
  await title("Chore 4");
  await editor.view.locator(".mode", { hasText: "following" }).waitFor();
  assert.equal(await editor.toasts.count(), 0);
});

test("a session from a folder's previous path names that root, and is resumed in it with the chosen store", async () => {
  const row = editor.session("From the backend");
  await row.getByText("api · ").waitFor();
  const [, cwd, given] = await startedBy(() => editor.press(row, "Resume in Terminal"));
  assert.deepEqual([cwd, given], [api, store]);
});

test("where the folder is unclear, it is asked for", async () => {
  await editor.press(editor.session("From who knows"), "Resume in Terminal");
  await editor.page.getByPlaceholder("/old/unclear").waitFor();
  const [, cwd] = await startedBy(() => editor.picks.filter({ hasText: api }).click());
  assert.equal(cwd, api);
});

test("a resumed Codex session keeps its one terminal, also after a reload", async () => {
  const press = (name) => editor.press(editor.session("Codex chore"), name);
  const [, ...start] = await startedBy(() => press("Resume in Terminal"));
  assert.deepEqual(start, [web, codexHome, "resume", codex.id]);
  const count = allStarts().length;
  for (const name of ["Resume in Terminal", "Go to Session"]) {
    await openTerminal();
    await press(name);
    await screen("codex is up");
  }
  await editor.reload();
  await editor.page.locator(".terminal.xterm", { hasText: "codex is up" }).waitFor();
  await openTerminal();
  await press("Resume in Terminal");
  await screen("codex is up");
  assert.equal(allStarts().length, count);
});

test("Go to Session attaches to a session that runs in the background", async () => {
  const { id } = new Transcript(store, web).turn("In the background", "Yes.");
  background = new Agent(store, web, id, { kind: "bg", jobId: "126a0b21" });
  await editor.session("In the background").getByText("done").waitFor();
  const start = await startedBy(() => editor.press(editor.session("In the background"), "Go to Session"));
  assert.deepEqual(start.slice(-2), ["attach", "126a0b21"]);
});

test("an agent of the main checkout that waits in a terminal of this worktree's window is notified", async () => {
  await openTerminal();
  const [pid] = await startedBy(() => editor.page.keyboard.type(`${bin}/claude\n`));
  const { id } = new Transcript(store, checkout).user("In the main checkout");
  const agent = new Agent(store, checkout, id, { pid: Number(pid) });
  await openTerminal();
  agent.update({ status: "waiting" });
  await editor.toasts.filter({ hasText: "In the main checkout" }).waitFor();
  agent.stop();
});

test("a wait in a terminal of the editor area is notified once a tab covers it", async () => {
  await editor.clearNotifications();
  await editor.openTerminal("Terminal: Create New Terminal in Editor Area");
  const [pid] = await startedBy(() => editor.page.keyboard.type(`${bin}/claude\n`));
  const agent = new Agent(store, web, new Transcript(store, web).user("In a tab").id, { pid: Number(pid) });
  await title("In a tab");
  agent.update({ status: "waiting", promptedAt: Date.now() });
  await editor.session("Needs you").waitFor();
  await pause(1500);
  assert.equal(await editor.toasts.count(), 0);
  await editor.command("File: New Untitled Text File");
  await editor.toasts.filter({ hasText: "In a tab" }).waitFor();
  agent.stop();
});

const noTmux = spawnSync("tmux", ["-V"]).error && "tmux is not installed";
test("Go to Session finds an agent under tmux in the editor's terminal", { skip: noTmux }, async () => {
  const tmux = ["-S", tmuxSocket, "-f", "/dev/null"];
  const [pid] = await startedBy(() =>
    execFileSync("tmux", [...tmux, "new", "-d", "-s", "work", join(bin, "claude")], { env: machine.env }),
  );
  const agent = new Agent(store, web, new Transcript(store, web).turn("Under tmux", "Yes.").id, { pid: Number(pid) });
  await openTerminal();
  await editor.page.keyboard.type(`tmux ${tmux.join(" ")} attach\n`);
  await screen("[work]");
  await openTerminal();
  await editor.press(editor.session("Under tmux"), "Go to Session");
  await screen("[work]");
  rmSync(agent.path);
});
