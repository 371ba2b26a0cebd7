import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../../support/machine.mjs";
import { useWebview } from "../../support/webview.mjs";

const it = useWebview();
const input = () => it.page.getByLabel("Filter prompts");
const ordinal = () => it.page.locator(".ordinal").textContent();
const unfolded = () => it.page.locator('.fold-label[aria-expanded="true"]').allInnerTexts();
const currentIsIn = (selector) =>
  until(async () => {
    const { y } = await it.page.locator(`${selector} mark.current`).first().boundingBox({ timeout: 500 });
    return y > 100 && y < 585;
  });

test("rows stay closed, each with its best line, and clearing brings the folds back", async () => {
  it.transcript
    .turn("Apple?", "No")
    .turn("Two", "First line\n\nAn apple pie, and one apple\n\nLast")
    .turn("Pear", "No");
  await it.open();
  await it.row("Pear").locator(".row").click();
  await input().fill("apple");
  await it.page.getByText("3 matches in 2 prompts").waitFor();
  await it.row("Two").locator(".preview", { hasText: "An apple pie, and one apple" }).waitFor();
  assert.equal(await it.page.locator(".body").count(), 0);
  await input().press("Escape");
  await it.row("Pear").locator(".body").waitFor();
  assert.equal(await it.page.locator("mark").count(), 0);
});

test("Enter and Shift+Enter step through the matches, and open only what holds each", async () => {
  const filler = "Filler\n\n".repeat(60);
  it.transcript.user("One").think(`${filler}needle in a thought`).say("needle on the way").call("Bash", {}, "");
  it.transcript.call("ExitPlanMode", { plan: "A needle in the plan" }, "ok");
  it.transcript.call("AskUserQuestion", { questions: [{ question: "Which needle?" }] }, "ok", {
    answers: { "Which needle?": "The long needle" },
  });
  it.transcript.say("End").turn("Two", `${filler}The last **nee**dle${"\n\nFiller".repeat(60)}`);
  await it.open();
  await input().fill("needle");
  await input().press("Enter");
  await currentIsIn(".thinking");
  assert.deepEqual([await ordinal(), await unfolded()], ["1/6", ["Thinking"]]);
  await input().press("Enter");
  await currentIsIn(".earlier-steps");
  assert.deepEqual(await unfolded(), ["Earlier steps (4)"]);
  await input().press("Enter");
  await currentIsIn(".fold-inside:has-text('in the plan')");
  await input().press("Enter");
  await currentIsIn(".sign:has-text('Which')");
  await input().press("Enter");
  await currentIsIn(".reply");
  await input().press("Enter");
  await currentIsIn("p:has-text('The last')");
  assert.deepEqual([await ordinal(), await it.page.locator(".body").count()], ["6/6", 1]);
  await input().press("Shift+Enter");
  await currentIsIn(".reply");
});

test("it matches what is on screen, and not the markup", async () => {
  it.transcript.turn("One", "Use **banker's** `round`ing, see [the docs](https://example.com/hidden)");
  await it.open();
  await input().fill('"use banker\'s rounding"');
  await it.page.getByText("1 match in 1 prompt").waitFor();
  await input().fill("hidden");
  await it.page.getByText("No matches in prompts or answers").waitFor();
});

test("the marked words of a prompt keep their spaces, closed and open", async () => {
  it.transcript.turn("Why is the total off?", "Rounding");
  await it.open();
  await input().fill("why is the total");
  const marks = it.page.locator(".row .text mark");
  for (const step of [() => undefined, () => it.page.locator(".row").click()]) {
    await step();
    await until(async () => (await marks.count()) === 4);
    const [why, is] = await Promise.all([0, 1].map((index) => marks.nth(index).boundingBox()));
    assert.ok(is.y === why.y && is.x > why.x + why.width + 1);
    assert.equal(await it.page.locator(".row .text").innerText(), "Why is the total off?");
  }
});
