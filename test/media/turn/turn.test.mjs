// An opened turn.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../../support/machine.mjs";
import { useWebview } from "../../support/webview.mjs";

const it = useWebview();
const openTurn = async () => {
  await it.open();
  await it.page.locator(".row").click();
  await it.page.locator(".footer").waitFor();
};
const copied = async (button) => {
  await button.click();
  return it.ask("text", { ...(await until(() => it.last("copy"))).part, reveal: true });
};

test("a prompt reads as it was typed, and is still markdown", async () => {
  const paths = "Fix pkg/__init__.py, src/*/tests/*.py and C:\\me\\.config";
  it.transcript.turn(`${paths}\n\nif x:\n\n    return  1\n\n5. five\n7. seven\n\nDo **not** touch \`a.py\``, "Yes");
  await openTurn();
  const prompt = it.page.locator(".prompt");
  assert.deepEqual((await prompt.locator("p").allInnerTexts()).slice(0, 3), [paths, "if x:", "    return  1"]);
  assert.deepEqual(await prompt.locator("li").evaluateAll((items) => items.map((item) => item.value)), [5, 7]);
  assert.deepEqual(await prompt.locator("strong, code").allInnerTexts(), ["not", "a.py"]);
});

test("an answer keeps its single line breaks", async () => {
  it.transcript.turn("Go", "One\nTwo");
  await openTurn();
  assert.equal(await it.page.locator(".body .text").innerText(), "One\nTwo");
});

test("Copy Answer gives both answers of a turn", async () => {
  it.transcript.turn("Go", "First").user("Stop hook feedback:\nLint", { isMeta: true }).say("Second");
  await openTurn();
  assert.equal(await copied(it.page.getByLabel("Copy Answer")), "First\n\nSecond");
});

test("Copy Code works in a short prompt with a long paste", async () => {
  const paste = `\n\n<pasted_content id="a">\n${"x\n".repeat(12)}</pasted_content id="a">\n\n`;
  it.transcript.turn(`See${paste}\n\`\`\`\nthe code\n\`\`\``, "Yes");
  await openTurn();
  assert.equal(await copied(it.page.locator(".prompt").getByLabel("Copy Code")), "the code");
});

test("a long turn has chapters, runs of calls fold, and a failure stands out", async () => {
  it.transcript.user("Long");
  for (const title of ["Model", "Tests"]) {
    it.transcript.call("TodoWrite", { todos: [{ content: title, status: "in_progress" }] }, "ok");
    for (let n = 0; n < 12; n++)
      it.transcript.call("Read", { file_path: `${it.workspace}/src/deep/${title}${n}.py` }, "ok");
    for (let n = 0; n < 4; n++) it.transcript.say(`Try ${n}`).call("Bash", { command: "pytest" }, "ok");
  }
  it.transcript.call("Bash", { command: "make" }).fail("No rule").say("Done");
  await openTurn();
  await it.page.locator(".fold-label", { hasText: /Earlier steps \(43\)\s*1 failed/ }).click();
  await it.page.locator(".chapter", { hasText: /Tests\s*1 failed/ }).click();
  assert.equal(await it.page.locator(".chapter").count(), 2);
  await it.page.locator(".fold-label.failed", { hasText: "make" }).waitFor();
  await it.page.getByText("Read 12 files").click();
  const step = it.page.locator(".fold-label", { hasText: /Read\s*Tests3\.py src\/deep/ });
  assert.equal(await step.getAttribute("title"), `${it.workspace}/src/deep/Tests3.py`);
});

test("a long run is shown a page at a time, and the last Show more leaves the keyboard in it", async () => {
  it.transcript.user("Long");
  for (let step = 0; step < 100; step++) it.transcript.call("Bash", { command: `step ${step}` }, "ok");
  await openTurn();
  await it.page.getByText("Earlier steps (100)").click();
  await it.page.getByText("Ran 100 commands").click();
  await it.page.getByText("Show more of 60 later steps").press("Enter");
  await it.page.locator(":focus", { hasText: "Show more of 20 later steps" }).waitFor();
  await it.page.keyboard.press("Enter");
  await it.page.locator(".fold-label:focus", { hasText: "step 80" }).waitFor();
  assert.equal(await it.page.locator(".tool").count(), 100);
});
