// Search Sessions, its results in the sidebar, and using a found prompt again. The tests run in order, in one window.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { Editor } from "../support/editor.mjs";
import { scratchMachine, until } from "../support/machine.mjs";
import { Rollout } from "../support/rollout.mjs";
import { Transcript } from "../support/transcript.mjs";

const machine = scratchMachine();
const [workspace, store] = [join(machine.folder, "shop"), machine.env.CLAUDE_CONFIG_DIR];
const ERROR = "TypeError: total is not a function";
const FILLER = "Nothing in this combined line is undefined.\n".repeat(500);
const TWO_COMMANDS = "touch first\n\ttouch second\u001b[201~\n";
let editor;

before(async () => {
  mkdirSync(workspace);
  const old = new Transcript(store, workspace).raw({ type: "custom-title", customTitle: "Last month" });
  old.extra = { timestamp: new Date(Date.now() - 20 * 86_400_000).toISOString() };
  old.turn("Zero in with a code review", "Done.").turn(TWO_COMMANDS, "Both files are made.");
  new Transcript(store, join(machine.folder, "blog")).turn("Publish the newsletter", "Published.");
  new Rollout(machine.env.CODEX_HOME, workspace).user("Review that code").finish("Fine.");
  const recent = new Transcript(store, workspace).raw({ type: "custom-title", customTitle: "Today" });
  recent.turn("Look it over", "A 🙂 code **review** follows.").turn("Code a preview", "Coded.").user("Run the tests");
  recent.call("Bash", { command: "cat notes" }, "code review");
  recent.call("Bash", { command: "npm test" }, `${FILLER}\u001b[31m${ERROR}\u001b[0m\n${FILLER}`).say("They fail.");
  editor = await Editor.start(machine, workspace);
  await editor.icon.click();
  await editor.row("Run the tests").waitFor();
});
afterEach((t) => editor.keepEvidence(t));
after(async () => {
  await editor?.stop();
  machine.remove();
});

const button = (name) => editor.press(editor.page.locator(".quick-input-titlebar"), name);
const results = () => editor.pane("Search Results");
const current = async () => (await editor.view.locator("mark.current").allTextContents()).join("");

function listed(...snippets) {
  return until(async () => {
    const shown = await editor.picks.evaluateAll((rows) =>
      rows
        .sort((a, b) => a.dataset.index - b.dataset.index)
        .map((row) => row.querySelector(".quick-input-list-label-meta").textContent.replace(/[«»]/g, "")),
    );
    assert.deepEqual(shown, snippets);
    return true;
  });
}

async function narrow(name, choice) {
  await button(name);
  await editor.pickTitle.filter({ hasText: name }).waitFor();
  await editor.picks.filter({ hasText: choice }).click();
}

test("the best hit comes first, and tool output after the rest", async () => {
  await editor.search("code review");
  await listed(
    "Zero in with a code review",
    "A 🙂 code review follows.",
    "Review that code",
    "Code a preview",
    "code review",
  );
  assert.equal(await editor.picks.filter({ hasText: "Zero in" }).locator(".highlight").innerText(), "code review");
});

test("it narrows to prompts, to a time and to an agent", async () => {
  await button("Search Prompts Only");
  await listed("Zero in with a code review", "Review that code", "Code a preview");
  await narrow("Narrow to a Time", "Past 7 days");
  await listed("Review that code", "Code a preview");
  await narrow("Narrow to an Agent", "Codex");
  await listed("Review that code");
  await editor.pickTitle.filter({ hasText: "prompts · past 7 days · Codex" }).waitFor();
});

test("a pasted error comes into sight, with only what holds it unfolded", async () => {
  await editor.search(ERROR);
  await editor.picks.filter({ hasText: ERROR }).click();
  const mark = editor.view.locator("mark.current", { hasText: ERROR });
  await until(() =>
    mark.evaluate((element) => {
      const [{ x, y }] = element.getClientRects();
      return document.elementFromPoint(x + 2, y + 4) === element;
    }),
  );
  assert.equal(await editor.view.locator('.fold-label[aria-expanded="true"]').count(), 2);
});

test("results are kept in a tree, with their matches highlighted, and are stepped through", async () => {
  await editor.search("code review");
  await button("Keep Results in the Sidebar");
  const highlight = results().locator(".monaco-list-row", { hasText: "🙂" }).locator(".highlight");
  assert.equal(await highlight.innerText(), "code review");

  await editor.press(results(), "Next Search Result");
  await editor.row("Zero in").locator("mark.current").waitFor();
  await results().locator(".monaco-list-row", { hasText: "🙂" }).click();
  await editor.row("Look it over").locator("mark.current").first().waitFor();
  await editor.page.keyboard.press("F4");
  await editor.row("Code a preview").locator("mark.current").waitFor();
  assert.equal(await editor.row("Look it over").locator(".body").count(), 0);
  await editor.page.keyboard.press("Shift+F4");
  await until(async () => (await current()) === "code review");

  await editor.press(results(), "Close Search Results");
  await results().waitFor({ state: "detached" });
});

test("a found prompt is copied as it was typed", async () => {
  await editor.search("files are made");
  await editor.press(editor.picks.first(), "Copy Prompt");
  await until(async () => (await editor.clipboard()).startsWith("touch first\n\ttouch second"));
});

test("a prompt of several lines is inserted as one, and a shell with no bracketed paste runs none of it", async () => {
  await editor.openTerminal();
  await editor.search("files are made");
  await editor.press(editor.picks.first(), "Insert Prompt in Terminal");
  await editor.page.locator(".terminal.xterm.focus", { hasText: /touch\sfirst\stouch\ssecond/ }).waitFor();
  // What is typed now goes on in the same line, only if that has not been submitted.
  await editor.page.keyboard.type(" 2>&-; ls > listed\n");
  await until(() => existsSync(join(workspace, "listed")) && readFileSync(join(workspace, "listed"), "utf8"));
  assert.equal(readFileSync(join(workspace, "listed"), "utf8"), "first\nlisted\nsecond\ntouch\n");
});

test("a hit in another project names it", async () => {
  await editor.search("newsletter");
  await editor.picks.filter({ hasText: "Nothing found" }).waitFor();
  await button("Search All Projects");
  await editor.picks.filter({ hasText: "blog · Publish the newsletter" }).click();
  await editor.row("Publish the newsletter").locator("mark.current").waitFor();
});
