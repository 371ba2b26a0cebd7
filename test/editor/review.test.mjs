// Reviewing what a session changed, and getting from a line to its prompt. The tests run in order, in one window.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { Agent } from "../support/agent.mjs";
import { Editor } from "../support/editor.mjs";
import { pause, scratchMachine, until } from "../support/machine.mjs";
import { Transcript } from "../support/transcript.mjs";

const machine = scratchMachine();
const [store, workspace] = [machine.env.CLAUDE_CONFIG_DIR, join(machine.folder, "shop")];
const KEY = `ghp_${"a1B2".repeat(9)}`;
const HOSTILE = "Round the total [run](command:workbench.action.quit)";
let editor, other;

before(async () => {
  mkdirSync(join(workspace, "src"), { recursive: true });
  const neighbour = new Transcript(store, workspace).user("Tidy the notes").write("notes.md", "Draft of the notes\n");
  other = new Agent(store, workspace, neighbour.id, { startedAt: Date.now() - 60_000 });

  const session = new Transcript(store, workspace).user("Start the cart");
  session.write("src/cart.py", "def total(items):\n    return sum(item.price for item in items)\n").say("Started.");
  session.user(HOSTILE).say("Rounding once is enough.");
  session.edit("src/cart.py", "sum(item.price for item in items)", "round(sum(item.price for item in items), 2)");
  session.edit("notes.md", "Draft", "Final text").write("settings.env", `TOKEN=${KEY}\n`);
  session.call("Bash", { command: "git commit -am 'Round once'" }, "[main 3f2a1c9] Round once\n 3 files changed");
  session.say("Rounded.");
  writeFileSync(join(workspace, "notes.md"), "Rewritten by the user\n");
  editor = await Editor.start(machine, workspace);
  await editor.icon.click();
});
afterEach((t) => editor.keepEvidence(t));
after(async () => {
  other.stop();
  await editor?.stop();
  machine.remove();
});

const activeTab = (text) => editor.page.locator(".tab.active", { hasText: text }).waitFor();
const entry = (name) =>
  editor.page.locator(".multiDiffEntry", { has: editor.page.locator(".header", { hasText: name }) });
const line = (text) => editor.page.locator(".editor-instance .view-line", { hasText: text }).last();
const hover = () => editor.page.locator(".monaco-hover:visible", { hasText: "Show Turn" });

/** The editor replaces a line's elements whenever it draws it, and one that is gone has no box. */
async function pointPast(element, pixels) {
  await editor.page.mouse.move(900, 700);
  await pause(400);
  const { x, y, width, height } = await until(() => element.boundingBox());
  await editor.page.mouse.move(x + width + pixels, y + height / 2, { steps: 3 });
}
const pointAtEndOf = (text) => pointPast(line(text).locator("> span"), -2);

/** VS Code drops a hover that is on its way when the line is drawn again. */
function hoverFrom(point, text) {
  return until(async () => {
    await point();
    return until(() => hover().filter({ hasText: text }).isVisible(), 4000);
  }, 30_000);
}

test("the header counts the session's net changes, and a click opens them all", async () => {
  await editor.row("Round the total").getByText("commit 3f2a1c9").waitFor();
  await editor.view.locator("header").getByText("3 files +4 −1").click();
  await activeTab("1 file changed since");
  await entry("cart.py")
    .locator(".view-line", { hasText: /round\(sum/ })
    .first()
    .waitFor();
  assert.doesNotMatch(await entry("cart.py").locator(".header").innerText(), /since|also/);
  assert.match(
    await entry("notes.md").locator(".header").innerText(),
    /changed on disk since · also edited by “Tidy the notes”/,
  );
  await editor.screenshot(editor.page, "review");
});

test("a change that masking hides can be revealed", async () => {
  await entry("settings.env").locator(".view-line", { hasText: "[masked]" }).first().waitFor();
  await editor.toasts
    .filter({ hasText: "Masking hides part of the change to settings.env" })
    .getByText("Reveal")
    .click();
  await editor.page.locator(".view-line", { hasText: KEY }).first().waitFor();
  await editor.command("View: Close All Editors");
});

test("a row's own menu reviews its turn, and an open turn names its commit", async () => {
  await editor.row("Start the cart").locator(".row").click({ button: "right" });
  const items = editor.page.getByRole("menuitem");
  await items.filter({ hasText: "Review Changes" }).waitFor();
  const labels = (await items.allInnerTexts()).map((text) => text.trim()).filter(Boolean);
  assert.deepEqual(labels.slice(-5), ["Copy Prompt", "Copy Answer", "Review Changes", "Open in Editor", "Export Turn"]);
  assert.ok(!labels.includes("Paste"));
  await pause(300);
  await items.filter({ hasText: "Review Changes" }).click();
  await activeTab("Prompt 1");
  await entry("cart.py").waitFor();
  assert.equal(await entry("notes.md").filter({ visible: true }).count(), 0);

  await editor.row("Round the total").locator(".row").click();
  await editor.view.locator(".commit", { hasText: "3f2a1c9 Round once" }).waitFor();
});

test("the end of a line has a hover with its prompt, also after an unsaved edit has moved it", async () => {
  await editor.view.getByLabel("Open cart.py").click();
  await activeTab("cart.py");
  await editor.ours("Collapse All");
  await line(/def.total/).click();
  await editor.page.keyboard.press("Control+Home");
  await editor.page.keyboard.insertText("# Typed by the user\n");
  await hoverFrom(() => pointAtEndOf(/round\(sum/), "Prompt 2 of");
  assert.match(await hover().innerText(), /Prompt 2 of “Start the cart”[^]*Rounding once is enough\./);
  assert.ok((await hover().innerText()).includes(HOSTILE));
  assert.deepEqual(await hover().locator("a").allInnerTexts(), ["Show Turn", "Show Diff"]);
  await editor.screenshot(editor.page, "hover");
  await hover().getByText("Show Diff").click();
  await activeTab("cart.py (prompt 2)");
  await editor.page.locator(".tab.active").click({ button: "middle" });
  await editor.page.locator(".monaco-diff-editor").waitFor({ state: "hidden" });
  await line(/Typed.by/).waitFor();
});

test("the space after the cursor's line has the hover too", async () => {
  await line(/def.total/).click();
  await hoverFrom(() => pointPast(line(/def.total/).getByText(":", { exact: true }), 25), "Prompt 1 of");
  await editor.page.keyboard.press("Escape");
});

test("the middle of a line, and a line that no turn wrote, have none", async () => {
  await line(/round\(sum/)
    .getByText("round")
    .hover();
  await pause(1200);
  assert.equal(await hover().count(), 0);
  await pointAtEndOf(/Typed.by/);
  await pause(1200);
  assert.equal(await hover().count(), 0);
  await line(/Typed.by/).click();
  await editor.ours("Which Prompt Wrote This Line");
  await editor.toasts.filter({ hasText: "No turn is known to have written this line." }).waitFor();
});

test("Which Prompt Wrote This Line opens the turn at that edit", async () => {
  await line(/round\(sum/)
    .getByText("round")
    .click({ button: "right" });
  await pause(300);
  await editor.page.getByRole("menuitem", { name: "Which Prompt Wrote This Line" }).click();
  await editor
    .row("Round the total")
    .locator(".sought", { hasText: /Edit\s*cart\.py/ })
    .waitFor();
});

test("a setting turns the hover off", async () => {
  editor.configure({ "sessionOutline.lineHover": false });
  await pause(2500);
  await pointAtEndOf(/round\(sum/);
  await pause(1200);
  assert.equal(await hover().count(), 0);
});

test("the prompts that changed a file stay listed while their diffs are stepped through, from a diff's tab", async () => {
  await editor.view.locator(".file", { hasText: /^cart\.py/ }).click();
  await activeTab("cart.py (prompt 2)");
  await editor.ours("Prompts That Changed This File");
  await until(async () => (await editor.picks.filter({ hasText: /\+\d −\d/ }).count()) === 2);
  await editor.page.keyboard.press("ArrowDown");
  await activeTab("cart.py (prompt 1)");
  await editor.page.keyboard.press("Enter");
  await editor.row("Start the cart").locator(".body").waitFor();
  await editor.page.keyboard.press("ArrowUp");
  await activeTab("cart.py (prompt 2)");
  assert.ok(await editor.picks.first().isVisible());
});
