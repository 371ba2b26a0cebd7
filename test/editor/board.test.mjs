// The Sessions view: its groups and rows, unread sessions, expiry, other agents, and the search of the history.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { python, root } from "../../scripts/setup.mjs";
import { Agent } from "../support/agent.mjs";
import { Editor } from "../support/editor.mjs";
import { pause, scratchMachine, until } from "../support/machine.mjs";
import { Rollout } from "../support/rollout.mjs";
import { Transcript } from "../support/transcript.mjs";

const DAY = 86_400_000;
const machine = scratchMachine();
const [store, workspace] = [machine.env.CLAUDE_CONFIG_DIR, join(machine.folder, "shop")];
const agents = {};
let editor, cards;

function oldSession(prompt, days) {
  const [session, when] = [new Transcript(store, workspace), new Date(Date.now() - days * DAY)];
  session.extra = { timestamp: when.toISOString() };
  utimesSync(session.turn(prompt, "Yes.").path, when, when);
}

before(async () => {
  mkdirSync(workspace);
  oldSession("Set up the linter", 27.5);
  oldSession("Rename the cart module", 1);
  const file = join(workspace, "cart.py");
  const edit = { filePath: file, oldString: "b", newString: "c\nd", originalFile: "a\nb\n" };
  new Transcript(store, workspace)
    .user("Fix the flaky test")
    .call("Edit", { file_path: file, old_string: "b", new_string: "c\nd" }, "Updated.", edit)
    .say("It waited for a timer.");
  const upgrade = new Transcript(store, workspace).user("Upgrade postgres").call("Bash", { command: "npm publish" });
  agents.upgrade = new Agent(store, workspace, upgrade.id, { status: "waiting", waitingFor: "permission prompt" });
  cards = new Transcript(store, workspace).user("Add gift cards").call("Bash", { command: "pytest -q" });
  agents.cards = new Agent(store, workspace, cards.id, { status: "busy" });
  new Transcript(store, join(machine.folder, "blog")).turn("Write a post", "Yes.");
  editor = await Editor.start(machine, workspace);
});
afterEach((t) => editor.keepEvidence(t));
after(async () => {
  for (const agent of Object.values(agents)) agent.stop();
  await editor?.stop();
  machine.remove();
});

const title = (text) => editor.view.locator("h1", { hasText: text }).waitFor();
const unread = () => editor.pane("Sessions").locator('.monaco-list-row[aria-label*=" · unread · "]');

test("sessions that are about to expire are told of, with the way to keep them", async () => {
  await editor.toasts.filter({ hasText: /1 session .* within a week.*"cleanupPeriodDays": 3650/ }).waitFor();
  await editor.clearNotifications();
});

test("the status bar says what a session waits for, and the icon has the badge", async () => {
  await editor.page.locator(".statusbar-item", { hasText: "Upgrade postgres · Bash: npm publish" }).waitFor();
  await editor.icon.locator(".badge-content", { hasText: "1" }).waitFor();
});

test("each session is in its group, with its step or its time and its lines", async () => {
  await editor.icon.click();
  await editor.setSidebarWidth(300);
  await editor.session("Upgrade postgres").getByText("Bash: npm publish").waitFor();
  await editor.session("Add gift cards").getByText("Bash pytest -q").waitFor();
  await editor.session("Fix the flaky test").getByText("+2 −1").waitFor();
  await editor.screenshot(editor.page.locator(".part.sidebar"), "sessions 300");
  await editor.page.setViewportSize({ width: 1280, height: 1400 });
  await editor.session("Earlier").click();
  await editor.session("Set up the linter").getByText("expires in 2 days").waitFor();
  const groups = editor.pane("Sessions").locator('.monaco-list-row[aria-level="1"] .label-name');
  assert.deepEqual(await groups.allTextContents(), ["Needs you", "Working", "Today", "Yesterday", "Earlier"]);
});

test("the tooltip has the preview, the branch and the agent", async () => {
  const tooltip = editor.page.locator(".monaco-hover", { hasText: "It waited for a timer." });
  // VS Code drops a tooltip that is on its way when the tree is drawn again.
  await until(async () => {
    await editor.leaveTooltip();
    await editor.session("Fix the flaky test").getByText("Fix the flaky test").hover();
    return until(() => tooltip.isVisible(), 4000);
  }, 30_000);
  assert.match(await tooltip.textContent(), /Claude Code · main/);
  await editor.screenshot(editor.page, "sessions tooltip");
});

test("a click shows the session, and its row leads to the review and the export", async () => {
  const row = editor.session("Fix the flaky test");
  await row.getByText("Fix the flaky test").click();
  await title("Fix the flaky test");
  await editor.view.locator(".mode", { hasText: "following" }).waitFor();
  await editor.press(row, "Review Changes");
  await editor.page.locator(".tab.active", { hasText: "Fix the flaky test" }).waitFor();
  await editor.press(editor.session("Add gift cards"), "Export Session");
  await editor.page.locator(".quick-input-title", { hasText: "Add gift cards" }).waitFor();
  await editor.page.keyboard.press("Escape");
});

test("a turn that ends while another session is on show is unread, also after a reload, until it is shown", async () => {
  cards.say("The cards work.");
  agents.cards.update({ status: "idle" });
  await unread().filter({ hasText: "Add gift cards" }).waitFor();
  await editor.clearNotifications();
  await editor.reload();
  await editor.session("Fix the flaky test").getByText("Fix the flaky test").waitFor();
  assert.equal(await editor.toasts.filter({ hasText: "within a week" }).count(), 0);
  await editor.showSession("Add gift cards");
  await unread().waitFor({ state: "detached" });
});

async function finishTurnOf(agent, seconds) {
  agent.update({ status: "busy", statusUpdatedAt: Date.now() - seconds * 1000 });
  await editor.session("Working").waitFor();
  agent.update({ status: "idle" });
  await editor.session("Working").waitFor({ state: "detached" });
}

test("the session on show finishes with no mark and no notification", async () => {
  await title("Add gift cards");
  await finishTurnOf(agents.cards, 40);
  await pause(1500);
  assert.deepEqual([await unread().count(), await editor.toasts.count()], [0, 0]);
});

test("only a long turn has a notification, and a setting turns that off", async () => {
  await editor.showSession("Fix the flaky test");
  await title("Fix the flaky test");
  await finishTurnOf(agents.cards, 2);
  await unread().waitFor();
  assert.equal(await editor.toasts.count(), 0);
  await finishTurnOf(agents.cards, 40);
  await editor.toasts.filter({ hasText: "has finished in “Add gift cards”" }).waitFor();
  await editor.screenshot(editor.page, "sessions unread");
  await editor.clearNotifications();
  editor.configure({ "sessionOutline.notifyWhenFinished": false });
  await pause(2500);
  await finishTurnOf(agents.cards, 40);
  await pause(1500);
  assert.equal(await editor.toasts.count(), 0);
});

test("the highlight moves to the session that takes the outline", async () => {
  await editor.ours("Switch Session");
  await editor.picks.filter({ hasText: "Add gift cards" }).click();
  await editor.pane("Sessions").locator(".monaco-list-row.selected", { hasText: "Add gift cards" }).waitFor();
  await editor.ours("Follow Latest");
});

test("a button widens the list to all projects, and back", async () => {
  await editor.press(editor.pane("Sessions"), "List Sessions of All Projects");
  await editor.session("Write a post").getByText("blog · ").waitFor();
  await editor.press(editor.pane("Sessions"), "List Sessions of This Workspace");
  await editor.session("Write a post").waitFor({ state: "detached" });
});

test("a running session whose transcript is deleted says so, by its title", async () => {
  await editor.showSession("Add gift cards");
  await title("Add gift cards");
  rmSync(cards.path);
  await editor.view.getByText("“Add gift cards” was deleted").waitFor();
  await editor.session("Add gift cards").getByText("transcript deleted").waitFor();
});

test("a live Codex session is followed from its prompt to its end", async () => {
  const rollout = new Rollout(machine.env.CODEX_HOME, workspace).user("Port the importer");
  await title("Port the importer");
  rollout.run("cargo test");
  await editor.session("Port the importer").getByText("cargo test").waitFor();
  await editor.view.locator(".status.working").waitFor();
  rollout.finish("The importer is ported.");
  await editor.view.getByText("The importer is ported.").first().waitFor();
  await editor.session("Working").waitFor({ state: "detached" });
});

test("a Cursor conversation is listed, shown and followed", async () => {
  const converse = (...turns) => {
    const script = `import pathlib, sys, time
from composer import Composer, Database
database = Database(pathlib.Path(sys.argv[1]))
composer = Composer(database, sys.argv[2], start=int(time.time()))
composer.id = "11111111-2222-3333-4444-555555555555"
for prompt in sys.argv[3:]:
    composer.turn(prompt, f"Answer to: {prompt}")
composer.save(name="Tidy the styles")
database.close()`;
    const database = join(machine.env.HOME, ".config", "Cursor", "User", "globalStorage", "state.vscdb");
    execFileSync(python, ["-c", script, database, workspace, ...turns], { cwd: join(root, "test/server/support") });
  };
  converse("Remove dead rules");
  await editor.showSession("Tidy the styles");
  await editor.view.getByText("Answer to: Remove dead rules").first().waitFor();
  converse("Remove dead rules", "Now sort them");
  await editor.row("Now sort them").waitFor();
});

test("search finds a prompt of a deleted session, marks it, and opens its text", async () => {
  const line = { display: "Why is the zebra slow?\nSecond line", timestamp: Date.now() - 60 * DAY, project: workspace };
  writeFileSync(join(store, "history.jsonl"), `${JSON.stringify({ ...line, sessionId: "gone" })}\n`);
  await editor.ours("Search Sessions");
  await editor.page.locator(".quick-input-title", { hasText: "Search Sessions" }).waitFor();
  await editor.page.locator(".quick-input-box input").fill("zebra");
  await editor.picks.filter({ hasText: "prompt history, no transcript" }).click();
  await until(() => editor.page.locator(".monaco-editor", { hasText: /Second\sline/ }).count());
});
