// The real Claude Code in the editor's terminal. The rig runs it against a mock API, with no network.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { root } from "../../scripts/setup.mjs";
import { Editor } from "../support/editor.mjs";
import { pause, scratchMachine, until } from "../support/machine.mjs";
import { Transcript } from "../support/transcript.mjs";

const rig = join(root, "..", "shared", "rig");
const skip = (process.platform !== "linux" || !existsSync(join(rig, "claude"))) && "the rig is not here";
const SLOW = 90_000;
const SCRIPT = {
  "json:title": "",
  greet: [{ text: "Good morning." }],
  "save the list": [{ tools: [["Bash", { command: "touch list.txt" }]] }, { text: "The list is saved.", stall: 15 }],
  "enter a worktree": [
    { tools: [["ToolSearch", { query: "select:EnterWorktree" }]] },
    { tools: [["EnterWorktree", { name: "spike" }]] },
    { text: "Now in the worktree." },
  ],
  "go on": [{ text: "Going on." }],
};

describe("with the real agent", { skip }, () => {
  let machine, editor, store, workspace;

  const git = (cwd, ...words) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...words], { cwd, env: machine.env });
  const script = (cwd, ...words) =>
    execFileSync(join(rig, "claude"), words, { cwd, env: machine.env, stdio: "ignore", timeout: SLOW });

  before(async () => {
    machine = scratchMachine();
    const [scratch, old] = ["rig", "old-shop"].map((name) => join(machine.folder, name));
    [store, workspace] = [join(scratch, "config"), join(machine.folder, "shop")];
    const PATH = rig + delimiter + machine.env.PATH;
    Object.assign(machine.env, { PATH, CLAUDE_CONFIG_DIR: store, RIG_DIR: scratch, RIG_SCRIPT: `${scratch}.json` });
    writeFileSync(machine.env.RIG_SCRIPT, JSON.stringify(SCRIPT));
    writeFileSync(join(machine.env.HOME, ".profile"), `export PATH='${PATH}'\n`);
    // The first run installs the agent, for which it needs npm's settings.
    execFileSync(join(rig, "claude"), ["--version"], {
      cwd: machine.folder,
      env: { ...process.env, RIG_DIR: scratch },
    });

    mkdirSync(old);
    git(old, "init", "--quiet", "--initial-branch=main");
    git(old, "commit", "--quiet", "--allow-empty", "--message=Start");
    script(old, "-p", "greet the old place");
    renameSync(old, workspace);
    const settings = { "sessionOutline.previousPaths": [old] };
    editor = await Editor.start(machine, workspace, { settings, viewport: { width: 1280, height: 1200 } });
    editor.context.setDefaultTimeout(SLOW);
    await editor.icon.click();
  });
  afterEach((t) => editor.keepEvidence(t));
  after(async () => {
    for (const { pid } of agents()) process.kill(pid, "SIGKILL");
    await editor?.stop();
    machine.remove();
  });

  /** By the agent's own registry. */
  function agents() {
    const folder = join(store, "sessions");
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+\.json$/.test(name)) : [];
    const entries = names.map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
    return entries.filter(({ pid }) => existsSync(`/proc/${pid}`));
  }
  const screen = (text) => editor.page.locator(".terminal.xterm.focus", { hasText: text }).waitFor();
  const answer = (text) => editor.view.getByText(text).first().waitFor();

  async function started() {
    await screen("❯");
    return until(() => agents().find(({ status }) => status === "idle"), SLOW);
  }
  async function prompt(text) {
    await editor.command("Terminal: Focus Terminal");
    await screen("❯");
    await editor.page.keyboard.type(text);
    await screen(text);
    await enterUntil(() => agents().length === 0 || promptHistory().includes(text));
  }
  /** The agent takes an Enter that follows text too closely for part of a paste, and ignores one on a new dialog. */
  async function enterUntil(isTaken) {
    await until(async () => {
      await pause(300);
      await editor.page.keyboard.press("Enter");
      return until(isTaken, 3000);
    }, SLOW);
  }
  function promptHistory() {
    const path = join(store, "history.jsonl");
    return existsSync(path) ? readFileSync(path, "utf8") : "";
  }
  async function leave() {
    await prompt("/exit");
    await until(() => agents().length === 0, SLOW);
  }
  async function resume(title) {
    await editor.press(editor.session(title), "Resume in Terminal");
    return started();
  }

  let first;
  test("the sidebar follows a session from before its first prompt", async () => {
    await editor.openTerminal();
    await editor.page.keyboard.type("claude --permission-mode default\n");
    first = await started();
    await editor.view.getByText("No prompt yet").waitFor();
    await prompt("greet me");
    await answer("Good morning.");
    await editor.row("greet me").waitFor();
  });

  test("a permission is notified with its command, and the end of the turn leaves an unread mark", async () => {
    await prompt("save the list");
    await editor.command("View: Toggle Panel Visibility");
    await editor.session("Bash: touch list.txt").waitFor();
    await editor.page.locator(".statusbar-item", { hasText: "Bash: touch list.txt" }).waitFor();
    const toast = editor.toasts.filter({ hasText: "Bash: touch list.txt" });
    await toast.waitFor();
    await editor.screenshot(editor.page, "real agent waits");
    await toast.getByRole("button", { name: "Go to Session" }).click();
    await screen("Do you want to proceed");
    await editor.pane("Outline").locator(".pane-header h3").click();
    await editor.command("Terminal: Focus Terminal");
    await screen("Do you want to proceed");
    await enterUntil(() => existsSync(join(workspace, "list.txt")));
    await editor.command("View: Toggle Panel Visibility");
    const unread = editor.pane("Sessions").locator('.monaco-list-row[aria-label*=" · unread · "]');
    await unread.waitFor();
    await editor.pane("Outline").locator(".pane-header h3").click();
    await answer("The list is saved.");
    await unread.waitFor({ state: "detached" });
  });

  test("Resume reopens the session, once, and its terminal outlives a reload", async () => {
    await leave();
    const again = await resume("greet me");
    assert.deepEqual([again.sessionId, again.cwd], [first.sessionId, workspace]);
    await screen("The list is saved.");
    await editor.reload();
    await editor.page.locator(".terminal.xterm", { hasText: "The list is saved." }).waitFor();
    await editor.ours("Resume in Terminal");
    await screen("The list is saved.");
    assert.deepEqual(
      agents().map(({ pid }) => pid),
      [again.pid],
    );
  });

  test("a session that stopped inside a worktree is resumed there", async () => {
    await prompt("enter a worktree");
    await answer("Now in the worktree.");
    const [{ pid, cwd }] = await until(() => agents()[0].status === "idle" && agents(), SLOW);
    assert.equal(cwd, join(workspace, ".claude", "worktrees", "spike"));
    process.kill(pid, "SIGKILL");
    await editor.view.locator(".status.ended").waitFor();
    await editor.command("Terminal: Kill All Terminals");
    const again = await resume("greet me");
    assert.deepEqual([again.sessionId, again.cwd], [first.sessionId, cwd]);
    await screen("Now in the worktree.");
    await editor.command("Terminal: Kill All Terminals");
    await until(() => agents().length === 0, SLOW);
  });

  test("a session from a previous path is resumed where the project now is", async () => {
    assert.equal((await resume("greet the old place")).cwd, workspace);
    await screen("greet the old place");
    await prompt("go on");
    await answer("Going on.");
    await editor.row("greet the old place").waitFor();
  });

  test("a long found prompt goes into the agent as one paste, which is not submitted", async () => {
    new Transcript(store, workspace).turn(`An old wish\n${"and one more line\n".repeat(600)}`, "No.");
    await editor.search("an old wish");
    await editor.press(editor.picks.filter({ hasText: "An old wish" }).first(), "Insert Prompt in Terminal");
    await screen("[Pasted text #1");
    await editor.page.keyboard.type(" the end");
    await screen(/❯\s\[Pasted\stext\s#1\]\sthe\send/);
  });
});
