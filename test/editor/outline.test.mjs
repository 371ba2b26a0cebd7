// The installed VSIX in a real editor, on the sample session. The tests run in order, in one window.
import assert from "node:assert/strict";
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { laySample, SAMPLE_ID } from "../../scripts/sample.mjs";
import { root } from "../../scripts/setup.mjs";
import { Editor } from "../support/editor.mjs";
import { pause, scratchMachine, until } from "../support/machine.mjs";
import { Transcript } from "../support/transcript.mjs";

const machine = scratchMachine();
const { workspace, store } = laySample(machine.folder);
const sample = new Transcript(store, workspace, SAMPLE_ID);
let editor;

before(async () => {
  editor = await Editor.start(machine, workspace, { settings: { "sessionOutline.previousPaths": ["/home/dev/shop"] } });
  await editor.icon.click();
});
afterEach((t) => editor.keepEvidence(t));
after(async () => {
  await editor?.stop();
  machine.remove();
});

const open = (text) => editor.row(text).locator(".row").click();
const title = (text) => editor.view.locator("h1", { hasText: text }).waitFor();
const titleButton = (name) => editor.press(editor.pane("Outline"), name);
const activeTab = (text) => editor.page.locator(".tab.active", { hasText: text }).waitFor();
const type = (text) => editor.page.locator(".quick-input-box input").fill(text);

test("an answer arrives live, and can be copied", async () => {
  await title("Fix checkout rounding");
  sample.user("Now the tax");
  await open("Now the tax");
  sample.say("Use **one** rate:\n\n```python\nRATE = 0.2\n```");
  await editor.view.locator("strong", { hasText: "one" }).waitFor();
  for (const [button, start] of [
    ["Copy Prompt", "Now the tax"],
    ["Copy Answer", "Use **one** rate"],
    ["Copy Code", "RATE = 0.2"],
  ]) {
    await editor.row("Now the tax").getByLabel(button).click();
    await until(async () => (await editor.clipboard()).startsWith(start));
  }
  await titleButton("Collapse All");
  await until(async () => (await editor.view.locator(".body").count()) === 0);
});

test("a shortcut focuses the filter", async () => {
  await editor.page.locator(".part.editor").click();
  await editor.page.keyboard.press("Control+Shift+Alt+F");
  await until(() => editor.view.locator("input:focus").count());
  await editor.page.keyboard.type("errors add");
  await editor.view.getByText(/matches in 1 prompt/).waitFor();
  await editor.view.locator(".preview mark").first().waitFor();
  await editor.page.keyboard.press("Escape");
  await editor.row("Use Decimal").waitFor();
});

test("a diff, today's file, a path in an answer, a subagent and an image", async () => {
  await open("Use Decimal");
  await editor.view.locator(".file", { hasText: /^cart\.py/ }).click();
  await activeTab("cart.py (prompt 4)");
  await editor.page
    .locator(".monaco-diff-editor .view-line", { hasText: /sum\(round/ })
    .first()
    .waitFor();
  await editor.view.getByLabel("Open test_cart.py").click();
  await activeTab("test_cart.py");
  await editor.view.getByRole("link", { name: "cart.py:8" }).click();
  await editor.page.locator(".statusbar", { hasText: "Ln 8, Col 1" }).waitFor();
  await open("Use Decimal");

  await open("anything else");
  await editor.view.getByText("Earlier steps (1)").click();
  await editor.view.getByText("Find other rounding").click();
  await editor.view.locator(".subagent", { hasText: /List every call[^]*There is no other call/ }).waitFor();
  await open("anything else");

  await open("off by a cent");
  const picture = editor.view.getByAltText("Pasted image 1");
  await until(() => picture.evaluate((image) => image.naturalWidth === 160));
  await picture.click();
  await until(async () => (await picture.boundingBox()).width > 200);
  await titleButton("Collapse All");
});

test("a pin survives a reload, and Follow Latest lets go", async () => {
  new Transcript(store, workspace).turn("A newer session", "Hello.");
  await editor.view
    .getByText("Another session is active")
    .or(editor.view.locator("h1", { hasText: "A newer" }))
    .waitFor();
  await titleButton("Switch Session");
  await type("checkout");
  await editor.picks.filter({ hasText: "“What does cart.py do?” → “Now the tax”" }).waitFor();
  assert.match(await editor.page.locator(".quick-input-title").textContent(), /7 prompts · started .* · \d+ kB/);
  await editor.page.keyboard.press("Enter");
  await editor.view.locator(".mode", { hasText: "pinned" }).waitFor();
  await editor.reload();
  await title("Fix checkout rounding");
  await editor.session("A newer session").waitFor();
  assert.equal(await editor.view.getByText("Another session is active").count(), 0);
  await titleButton("Follow Latest");
  await title("A newer session");
});

test("a search hit opens its turn with the match in view", async () => {
  await titleButton("Search Sessions");
  await type("ROUND ONCE, at");
  await editor.picks.filter({ hasText: "Fix checkout rounding · prompt 4" }).click();
  await editor.row("Use Decimal").locator(".thinking mark").first().waitFor();

  await titleButton("Search Sessions");
  await type("passed in");
  await editor.picks.filter({ hasText: "1 passed in" }).click();
  await editor.view.locator(".output mark", { hasText: "passed in" }).waitFor();
});

test("the prompts that changed a file, from its editor's menu", async () => {
  await editor.view.getByLabel("Open test_cart.py").click();
  await activeTab("test_cart.py");
  await editor.page.locator(".editor-instance .view-lines").last().click({ button: "right" });
  await pause(300);
  await editor.page.getByRole("menuitem", { name: "Prompts That Changed This File" }).click();
  await editor.picks.filter({ hasText: /\+5 −0.*Use Decimal/ }).click();
  await activeTab("test_cart.py (prompt 4)");
  await editor.page.keyboard.press("Escape");
});

test("a session opens in an editor, and exports", async () => {
  await editor.ours("Open in Editor");
  await editor.reader.locator(".body").getByText("sums the prices").waitFor();
  await editor.ours("Export Session");
  await editor.picks.filter({ hasText: "HTML" }).click();
  await editor.picks.filter({ hasText: "Thinking" }).waitFor();
  await editor.page.keyboard.press("Enter");
  await until(async () => (await editor.page.locator(".quick-input-box input").inputValue()).endsWith(".html"));
  await editor.page.keyboard.press("Enter");
  await until(() =>
    readFileSync(join(workspace, "fix-checkout-rounding-5a3b1e00.html"), "utf8").includes("sums the prices"),
  );
  await editor.command("View: Close All Editors");
});

test("the logs and the diagnosis say where it looked, and hold no transcript text", async () => {
  await editor.command("Developer: Set Log Level...");
  await editor.picks.filter({ hasText: "Trace" }).first().click();
  await editor.view.getByLabel("Filter prompts").fill("rounding");
  await editor.view.locator("mark").first().waitFor();
  await editor.view.getByLabel("Filter prompts").fill("");
  await titleButton("Show Logs");
  await editor.page.locator(".part.panel .view-line").first().waitFor();
  assert.match(editor.log(), /Python: using [^]*exact name[^]*Switched to[^]*Rescan: 2 sessions/);
  assert.doesNotMatch(editor.log(), /rounding|Decimal|newer session|Sending request/i);
  await editor.ours("Diagnose");
  await editor.page.locator(".part.editor .view-line", { hasText: /Sessions:\s2/ }).waitFor();
});

for (const signal of ["SIGKILL", "SIGSTOP"]) {
  test(`the view recovers from a sidecar that gets ${signal}`, async () => {
    const before = editor.sidecars();
    for (const pid of before) process.kill(pid, signal);
    sample.user(`Typed during ${signal}`);
    await editor.view
      .locator("header", { hasText: signal === "SIGKILL" ? "8 prompts" : "9 prompts" })
      .waitFor({ timeout: 40_000 });
    await editor.ours("Jump to Latest");
    assert.equal(
      await editor
        .row(`Typed during ${signal}`)
        .waitFor()
        .then(() => editor.row(signal).count()),
      1,
    );
  });
}

test("a hidden view catches up, and a second window has the same outline", async () => {
  await editor.command("View: Show Explorer");
  sample.user("Typed while hidden");
  await editor.icon.click();
  await editor.row("Typed while hidden").waitFor();

  const first = editor.page;
  await editor.openWindow();
  await editor.ours("Show Outline");
  sample.user("Seen twice");
  await editor.row("Seen twice").waitFor();
  const count = editor.sidecars().length;
  await editor.page.close({ runBeforeUnload: true });
  await until(() => editor.sidecars().length < count, 30_000);
  editor.page = first;
  await editor.row("Seen twice").waitFor();
});

const recording = join(root, "..", "shared", "recordings", "claude-2.1.358-plain");
test("a real recording is shown live as its lines are appended", { skip: !existsSync(recording) }, async () => {
  const [{ id, cwd, turns }] = JSON.parse(readFileSync(join(recording, "expected.json"), "utf8"));
  const folder = join(recording, "projects", readdirSync(join(recording, "projects"))[0]);
  const { path } = new Transcript(store, cwd, id);
  let shown = 0;
  for (const line of readFileSync(join(folder, `${id}.jsonl`), "utf8").split(/(?<=\n)/)) {
    appendFileSync(path, line);
    if (line.includes('"promptSource":"typed"')) {
      if (shown === 0) {
        await titleButton("Switch Session");
        await editor.picks.filter({ hasText: "Cart code questions" }).click();
        await title("Cart code questions");
      }
      await open(turns[shown++].prompt);
    }
  }
  await editor.row(turns[2].prompt).getByRole("link", { name: "the docs" }).waitFor();
  await editor.view.getByRole("cell", { name: "new, passes" }).waitFor();
  assert.equal(shown, 3);
});
