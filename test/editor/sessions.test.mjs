// Agents in two real terminals: following the focus, waiting for the user, going back and resuming.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { Agent } from "../support/agent.mjs";
import { Editor } from "../support/editor.mjs";
import { pause, scratchMachine, until } from "../support/machine.mjs";
import { Transcript } from "../support/transcript.mjs";

const machine = scratchMachine();
const [store, workspace, bin] = [
  machine.env.CLAUDE_CONFIG_DIR,
  ...["shop", "bin"].map((name) => join(machine.folder, name)),
];
const TRICKY = "$(bug) [run](command:workbench.action.quit)";
const agents = {};
let editor, ended, outside;

before(async () => {
  for (const folder of [workspace, bin]) mkdirSync(folder);
  writeFileSync(join(bin, "claude"), `#!/bin/sh\necho "$$ $PWD $*" > ${bin}/started\nexec sleep 600\n`, {
    mode: 0o755,
  });
  // The editor takes its PATH from a login shell.
  writeFileSync(join(machine.env.HOME, ".profile"), `export PATH=${bin}:$PATH\n`);
  ended = new Transcript(store, workspace).turn("Ended long ago", "Yes.");
  outside = new Agent(store, workspace, new Transcript(store, workspace).user(TRICKY).id, {
    entrypoint: "claude-vscode",
  });
  outside.update({ status: "waiting", waitingFor: "permission prompt" });
  editor = await Editor.start(machine, workspace);
});
afterEach((t) => editor.keepEvidence(t));
after(async () => {
  outside.stop();
  await editor?.stop();
  machine.remove();
});

const title = (text) => editor.view.locator("h1", { hasText: text }).waitFor();
const statusItem = () => editor.page.locator('.statusbar-item[id*="sessionOutline.waiting"]');
const started = () => until(() => readFileSync(join(bin, "started"), "utf8").trim());
const asText = (text) => text.replaceAll("\u200b", "");

test("an old wait gives a badge and a status-bar item with the sidebar closed, but no notification", async () => {
  await editor.icon.locator(".badge-content", { hasText: "1" }).waitFor();
  assert.match(asText(await statusItem().textContent()), /Waiting: \$\(bug\) \[run\]/);
  assert.deepEqual([await statusItem().locator(".codicon-bug").count(), await editor.toasts.count()], [0, 0]);
  outside.update({ status: "busy" });
  await statusItem().waitFor({ state: "hidden" });
});

test("a new wait is notified once, and VS Code finds no link or icon in a title", async () => {
  outside.update({ status: "waiting" });
  assert.ok(asText(await editor.toasts.textContent()).includes(TRICKY));
  assert.equal(await editor.toasts.locator(".notification-list-item-message a").count(), 0);
  await editor.command("Notifications: Clear All Notifications");
  outside.update({ status: "idle" });
  await editor.ours("Switch Session");
  await until(async () => asText(await editor.picks.first().textContent()).includes(TRICKY));
  assert.equal(await editor.picks.locator(".codicon-bug").count(), 0);
  await editor.page.keyboard.press("Escape");
});

test("focusing a terminal switches to the session that runs in it", async () => {
  await editor.icon.click();
  for (const name of ["First", "Second"]) {
    writeFileSync(join(bin, "started"), "");
    await editor.command("Terminal: Create New Terminal");
    await until(() => editor.page.locator(".terminal.xterm.focus", { hasText: /[#$]/ }).count());
    await editor.page.keyboard.type(`${bin}/claude\n`);
    const { id } = new Transcript(store, workspace).user(`${name} terminal`);
    agents[name] = new Agent(store, workspace, id, { pid: parseInt(await started()) });
    await title(`${name} terminal`);
  }
  await editor.page.locator(".tabs-list .monaco-list-row").first().click();
  await title("First terminal");
  assert.match(editor.log(), /its terminal or tab was focused/);
});

test("no notification for the session in view; for another, the status bar leads to its terminal", async () => {
  agents.First.update({ status: "waiting", waitingFor: "input needed" });
  await statusItem().waitFor();
  await pause(700);
  assert.equal(await editor.toasts.count(), 0);
  agents.First.update({ status: "idle" });
  agents.Second.update({ status: "waiting", waitingFor: "permission prompt" });
  await editor.toasts.filter({ hasText: "Second terminal”: permission prompt" }).waitFor();
  await statusItem().filter({ hasText: "Second" }).click();
  await title("Second terminal");
  await editor.page.locator(".tabs-list .monaco-list-row.selected[data-index='1']").waitFor();
});

test("a wait is notified once when its terminal has been hidden or covered since the prompt", async () => {
  const asking = editor.toasts.filter({ hasText: "Second terminal" });
  for (const away of ["View: Toggle Panel Visibility", "File: New Untitled Text File", "View: Focus Problems"]) {
    await editor.clearNotifications();
    await editor.command("Terminal: Focus Terminal");
    agents.Second.update({ status: "busy", promptedAt: Date.now() });
    await statusItem().waitFor({ state: "hidden" });
    await pause(500);
    await editor.command(away);
    agents.Second.update({ status: "waiting" });
    await asking.waitFor();
    await pause(1500);
    assert.equal(await asking.count(), 1, away);
  }
});

test("Show Outline on a notification shows the session, and the sidebar goes on following", async () => {
  agents.First.update({ status: "busy", promptedAt: Date.now() });
  await title("First terminal");
  await editor.toasts.getByRole("button", { name: "Show Outline" }).click();
  await title("Second terminal");
  await editor.view.locator(".mode", { hasText: "following" }).waitFor();
});

test("a setting turns notifications off", async () => {
  await editor.command("Notifications: Clear All Notifications");
  editor.configure({ "sessionOutline.notifyWhenWaiting": false });
  await pause(2500);
  agents.First.update({ status: "waiting" });
  await statusItem().filter({ hasText: "2 sessions" }).waitFor();
  await pause(700);
  assert.equal(await editor.toasts.count(), 0);
});

test("someone who is filtering is offered the switch", async () => {
  await editor.view.getByLabel("Filter prompts").fill("terminal");
  await pause(400);
  agents.First.update({ status: "busy", promptedAt: Date.now() });
  await editor.view.getByText("Another session is active: First terminal").waitFor();
  await title("Second terminal");
  await editor.view.getByRole("button", { name: "Switch", exact: true }).click();
  await title("First terminal");
});

test("Resume in Terminal passes the id as an argument, in the recorded directory", async () => {
  writeFileSync(join(bin, "started"), "");
  await editor.ours("Switch Session");
  const pick = editor.picks.filter({ hasText: "Ended long ago" });
  await until(() =>
    pick
      .hover()
      .then(() => pick.getByLabel("Resume in Terminal").click({ timeout: 1000 }))
      .then(() => true),
  );
  assert.deepEqual((await started()).split(" ").slice(1), [workspace, "--resume", ended.id]);
});
