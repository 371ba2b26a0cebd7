// The sidebar and a reader tab together: places, the keyboard and commands. The tests run in order, in one window.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { Editor } from "../support/editor.mjs";
import { pause, scratchMachine, until } from "../support/machine.mjs";
import { Transcript } from "../support/transcript.mjs";

const machine = scratchMachine();
const [store, workspace] = [machine.env.CLAUDE_CONFIG_DIR, join(machine.folder, "shop")];
let editor;

before(async () => {
  mkdirSync(workspace);
  const session = new Transcript(store, workspace);
  for (let n = 1; n <= 40; n++) {
    const paragraphs = Array.from({ length: 60 }, (_, part) => `Part ${part + 1} of answer ${n}.`);
    session.user(`Prompt ${n}.`).write(`file${n}.py`, "x\n").say(paragraphs.join("\n\n"));
  }
  editor = await Editor.start(machine, workspace);
  await editor.icon.click();
  await editor.row("Prompt 40.").waitFor();
});
afterEach((t) => editor.keepEvidence(t));
after(async () => {
  await editor?.stop();
  machine.remove();
});

const activeTab = (text) => editor.page.locator(".tab.active", { hasText: text }).waitFor();
const heightOf = (frame, words) =>
  frame
    .locator(".body")
    .getByText(words, { exact: true })
    .evaluate((element) => Math.round(element.getBoundingClientRect().y), undefined, { timeout: 2000 });
const scrollBy = async (frame, pixels) => {
  await frame.locator(".scroller").evaluate((element, by) => (element.scrollTop += by), pixels);
  await pause(600);
};
const focusedRow = (text) => editor.view.locator(".item:focus .row", { hasText: text }).waitFor();

test("after Show Outline, and after a diff, the arrow keys work", async () => {
  await editor.command("View: Show Explorer");
  await editor.ours("Show Outline");
  await editor.row("Prompt 40.").waitFor();
  await pause(500);
  await editor.page.keyboard.press("ArrowDown");
  await focusedRow("Prompt 40.");
  await editor.page.keyboard.press("ArrowUp");
  await editor.page.keyboard.press("Enter");
  await editor.view.locator(".file", { hasText: "file39.py" }).click();
  await activeTab("file39.py");
  await editor.ours("Show Outline");
  await pause(500);
  await editor.page.keyboard.press("ArrowDown");
  await focusedRow("Prompt 40.");
  await editor.command("View: Close All Editors");
});

test("the sidebar is at the same place in an answer after a visit to the Explorer", async () => {
  await scrollBy(editor.view, -600);
  const before = await heightOf(editor.view, "Part 30 of answer 39.");
  await editor.command("View: Show Explorer");
  await editor.icon.click();
  await until(async () => (await heightOf(editor.view, "Part 30 of answer 39.")) === before);
  await editor.ours("Collapse All");
});

test("choosing a row takes the session's tab there", async () => {
  await editor.ours("Open in Editor");
  await editor.reader.getByText("Part 1 of answer 1.").waitFor();
  await editor.row("Prompt 35.").locator(".text").click();
  await until(async () => {
    const height = await heightOf(editor.reader, "Part 1 of answer 35.");
    return height > 0 && height < 300;
  });
  await focusedRow("Prompt 35.");
  assert.equal(await editor.view.locator(".body").count(), 0);
});

test("the reader keeps its place behind a diff, and returns after a reload", async () => {
  await scrollBy(editor.reader, 1200);
  const place = () => heightOf(editor.reader, "Part 55 of answer 35.");
  const before = await place();
  await editor.reader.locator(".file", { hasText: "file35.py" }).click();
  await activeTab("file35.py");
  await editor.page.locator(".tab.active").click({ button: "middle" });
  await until(async () => (await place()) === before);
  await editor.reload();
  await activeTab("Prompt 1.");
  await until(async () => (await place()) === before, 40_000);
});

test("Export Session is about the active tab's session, and names it", async () => {
  new Transcript(store, workspace).turn("Another session", "Yes.");
  await editor.ours("Follow Latest");
  await editor.view.locator("h1", { hasText: "Another session" }).waitFor();
  await editor.page.locator(".tab", { hasText: "Prompt 1." }).click();
  await editor.ours("Export Session");
  await editor.page.locator(".quick-input-title", { hasText: "Export Session “Prompt 1.”" }).waitFor();
});

test("a turn's tab leads to its whole session", async () => {
  await editor.page.keyboard.press("Escape");
  await editor.command("View: Close All Editors");
  await editor.row("Another session").locator(".twisty").click();
  await editor.view.getByLabel("Open in Editor").click();
  await activeTab("1 · Another session");
  await editor.reader.getByText("Open the whole session").click();
  await activeTab(/^Another session/);
});
