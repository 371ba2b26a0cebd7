// The list holds still, and comes back to where it was.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Agent } from "../../support/agent.mjs";
import { pause, until } from "../../support/machine.mjs";
import { useWebview } from "../../support/webview.mjs";

const it = useWebview();
const TALL = Array.from({ length: 80 }, (_, n) => `\n\nParagraph ${n + 1}.`).join("");
const text = (words, within = it.page) => within.locator(".body").getByText(words, { exact: true });
const yOf = async (locator) => Math.round((await locator.boundingBox()).y);
const isOnScreen = async (locator) => (await yOf(locator)) > 90 && (await yOf(locator)) < 585;
const scrollBy = async (pixels) => {
  await it.page.locator(".scroller").evaluate((element, by) => (element.scrollTop += by), pixels);
  await pause(300);
};

/** Every height at which an element is drawn from now on. */
async function track(locator) {
  await locator.evaluate((element) => {
    window.heights = new Set();
    const note = () => {
      window.heights.add(Math.round(element.getBoundingClientRect().y));
      requestAnimationFrame(note);
    };
    note();
  });
  return () => it.page.evaluate(() => [...window.heights]);
}

for (const [where, earlier, filter] of [
  ["in a short session", 1, ""],
  ["near the end", 40, ""],
  ["under a filter", 40, "prompt"],
]) {
  test(`${where}, selected text does not move while turns and a new branch arrive`, async (t) => {
    it.many(earlier);
    it.transcript.turn("Last prompt", "Words to select");
    const agent =
      process.platform === "linux" && new Agent(it.store, it.workspace, it.transcript.id, { status: "busy" });
    t.after(() => agent && agent.stop());
    await it.open();
    if (filter) {
      await it.page.getByLabel("Filter prompts").fill(filter);
      await it.page.getByText("41 matches").waitFor();
      await scrollBy(100_000);
    }
    await it.row("Last prompt").locator(".row").click();
    await text("Words to select").waitFor();
    await pause(600);
    await text("Words to select").dblclick();
    const heights = await track(text("Words to select"));
    it.transcript.extra = { gitBranch: "a-branch-with-a-name-that-is-far-too-long-for-the-line" };
    for (let n = 1; n <= 12; n++) {
      it.transcript
        .user(`New prompt ${n}`)
        .call("Write", { file_path: `${n}.py`, content: "x" }, "ok")
        .say("Yes");
      await pause(80);
    }
    await it.page.getByText(`${earlier + 13} prompts`, { exact: true }).waitFor();
    await pause(600);
    assert.equal((await heights()).length, 1, `drawn at ${await heights()}`);
    assert.notEqual(await it.page.evaluate(() => getSelection().toString()), "");
  });
}

for (const reader of [false, true]) {
  test(`a ${reader ? "reader" : "sidebar"} that is made again is at the same place in a tall answer`, async () => {
    it.many(30);
    it.transcript.turn("The tall one", `Start.${TALL}`);
    for (let n = 0; n < 30; n++) it.transcript.turn(`Later ${n}`, "Yes");
    const turn = it.transcript.keys[30];
    await it.open({ reader });
    await it.send({ type: "reveal", target: { session: it.transcript.id, turn, query: "" } });
    await text("Paragraph 80.").waitFor();
    await scrollBy(1200);
    const before = await yOf(text("Paragraph 55."));
    assert.ok(await isOnScreen(text("Paragraph 55.")), `at ${before}`);
    await it.page.reload();
    await until(async () => (await yOf(text("Paragraph 55."))) === before);
    await pause(500);
    assert.equal(await yOf(text("Paragraph 55.")), before);
  });
}

test("a reader that was left at its end comes back there", async () => {
  it.many(30);
  await it.open({ reader: true });
  await until(async () => {
    await scrollBy(100_000);
    return isOnScreen(text("Answer 30."));
  });
  await scrollBy(100_000);
  await it.page.reload();
  await until(() => isOnScreen(text("Answer 30.")));
});

test("an open turn's prompt stays in sight, and Collapse All stays at it", async () => {
  it.many(30);
  it.transcript.turn("The tall one", `Start.${TALL}`);
  for (let n = 0; n < 30; n++) it.transcript.turn(`Later ${n}`, "Yes");
  await it.open();
  await it.send({
    type: "reveal",
    target: { session: it.transcript.id, turn: it.transcript.keys[30], query: "" },
  });
  await text("Paragraph 80.").waitFor();
  await scrollBy(1200);
  const [row, top] = [it.row("The tall one").locator(".row"), await yOf(it.page.locator(".scroller"))];
  assert.equal(await yOf(row), top);
  await it.send({ type: "collapse" });
  await until(async () => (await it.page.locator(".body").count()) === 0);
  await pause(500);
  assert.equal(await yOf(row), top);
});

test("the answer of the bottom row comes into view", async () => {
  it.many(40, "\n\nSecond.\n\nThird.\n\nFourth.");
  await it.open();
  await it.row("Prompt 40.").locator(".row").click();
  await until(() => isOnScreen(text("Fourth.")));
  await scrollBy(-1000);
  const bottom = await it.page.evaluate(() => document.elementFromPoint(150, 590).closest(".item").dataset.key);
  await it.page.mouse.click(150, 590);
  await until(() => isOnScreen(text("Fourth.", it.page.locator(`[data-key="${bottom}"]`))));
});

test("Jump to Latest under a filter goes to the last prompt, and its button covers nothing", async () => {
  it.many(200);
  await it.open();
  await scrollBy(-3000);
  const button = await it.page.getByLabel("Jump to Latest").boundingBox();
  assert.ok(button.y + button.height <= (await yOf(it.page.locator(".scroller"))));
  await it.page.getByLabel("Filter prompts").fill("Prompt 7");
  await it.page.getByText(/matches in/).waitFor();
  await it.send({ type: "latest" });
  await until(() => isOnScreen(it.row("Prompt 200.")));
});

test("the keys work when the page has only just been given the keyboard", async () => {
  it.many(5);
  await it.open();
  await it.page.keyboard.press("ArrowUp");
  await it.page.keyboard.press("ArrowUp");
  await it.page.locator(".item:focus", { hasText: "Prompt 4." }).waitFor();
});

test("Page Down and Page Up show every paragraph of a tall answer", async () => {
  it.transcript.turn("Before", "Yes").turn("The tall one", `Start.${TALL}`).turn("After", "Yes");
  await it.open();
  await it.row("The tall one").locator(".row").click();
  await text("Paragraph 80.").waitFor();
  for (const [key, end] of [
    ["PageDown", "After"],
    ["PageUp", "Before"],
  ]) {
    const seen = new Set();
    while (!(await it.page.locator(".item:focus .row", { hasText: end }).count())) {
      await pause(150);
      const shown = await it.page.evaluate(() =>
        [...document.querySelectorAll(".body p")]
          .filter((line) => line.getBoundingClientRect().top > 110 && line.getBoundingClientRect().bottom < 600)
          .map((line) => line.textContent),
      );
      for (const line of shown) seen.add(line);
      await it.page.keyboard.press(key);
      await pause(50);
    }
    assert.equal(seen.size, 81, key);
  }
});
