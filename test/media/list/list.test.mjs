import assert from "node:assert/strict";
import { test } from "node:test";
import { Agent } from "../../support/agent.mjs";
import { pause, until } from "../../support/machine.mjs";
import { useWebview } from "../../support/webview.mjs";

const it = useWebview();
const many = (count) => it.many(count);
const focused = () =>
  it.page.evaluate(
    () => document.activeElement.querySelector(".row .text")?.textContent ?? document.activeElement.ariaLabel,
  );
const press = async (...keys) => {
  for (const key of keys) await it.page.keyboard.press(key);
};
const topOf = (text) => it.topOf(text);
const onScreen = (text) => until(async () => (await topOf(text)) > 40 && (await topOf(text)) < 600);
const last = (type) => it.last(type);

test("an empty workspace says where it looked, and fills in", async () => {
  await it.open();
  assert.match(await it.page.locator(".notice").textContent(), /No sessions yet in .*shop[^]*Claude Code: .*projects/);
  it.transcript.user("First");
  await it.row("First").waitFor();
});

test("the list is virtual, starts at the newest, and sticks to its end only while there", async () => {
  many(3000);
  await it.open();
  await onScreen("Prompt 3000.");
  assert.ok((await it.page.locator(".item").count()) < 60);
  it.transcript.user("Newer");
  await onScreen("Newer");

  await it.page.mouse.move(100, 300);
  await it.page.mouse.wheel(0, -300);
  await pause(500);
  const top = await topOf("Prompt 2990.");
  it.transcript.user("Newest");
  await it.page.getByText("3,002 prompts").waitFor();
  assert.equal(await topOf("Prompt 2990."), top);
  await it.page.getByLabel("Jump to Latest").click();
  await onScreen("Newest");
});

test("live updates keep folds, selection and focus", async () => {
  it.transcript.user("Go").think("A thought").say("Words to select");
  await it.open();
  await it.row("Go").locator(".row").click();
  await it.page.getByText("Thinking").click();
  await it.page.getByText("Words to select").click({ clickCount: 3 });
  it.transcript.call("Bash", { command: "ls" }, "ok").say("A later answer").user("Next");
  await it.row("Next").waitFor();
  await pause(300);
  assert.equal(await it.page.evaluate(() => getSelection().toString().trim()), "Words to select");
  assert.deepEqual(
    [await it.page.getByText("A thought").isVisible(), await focused(), last("reading").reading],
    [true, "Go", true],
  );
  await it.page.evaluate(() => getSelection().removeAllRanges());
  await it.page.locator(".body", { hasText: "A later answer" }).waitFor();
});

test("a fold with nothing in it is not shown, and a prompt keeps its line breaks", async () => {
  it.transcript.turn("One\nTwo", "Done");
  await it.open();
  await it.page.locator(".row").click();
  assert.equal(await it.page.locator(".prompt").innerText(), "One\nTwo");
  assert.equal(await it.page.locator(".fold").count(), 0);
});

test("everything works by keyboard", async () => {
  many(200);
  it.transcript.user("Last").think("Hm").say("Done");
  await it.open();
  await press("Control+f", "ArrowDown");
  await until(async () => (await focused()) === "Last");
  await press("ArrowRight");
  await it.page.getByText("Thinking").waitFor();
  await press("Tab", "Enter");
  await it.page.getByText("Hm").waitFor();
  await press("Tab", "Enter", "Escape", "ArrowLeft");
  assert.equal(last("copy").part.part, "prompt");
  assert.equal(await it.row("Last").getAttribute("aria-expanded"), "false");
  for (const [key, expected] of [
    ["Home", 1],
    ["ArrowDown", 2],
    ["ArrowUp", 1],
  ]) {
    await press(key);
    await until(async () => (await focused()) === `Prompt ${expected}.`);
    await onScreen(`Prompt ${expected}.`);
  }
  await press("PageDown");
  await until(async () => parseInt((await focused()).slice(7)) > 5);
  await press("End");
  await onScreen("Last");
  await it.page.keyboard.type("77");
  await it.page.getByText("4 matches in 2 prompts").waitFor();
});

test("a page that is made again has its folds and its place, from a state with no text", async () => {
  many(300);
  await it.open();
  await it.page.locator(".scroller").evaluate((element) => (element.scrollTop = 6200));
  await it.row("Prompt 110.").locator(".row").click();
  await it.page.locator(".body", { hasText: "Answer 110." }).waitFor();
  await pause(300);
  const top = await topOf("Prompt 110.");
  assert.doesNotMatch(await it.page.evaluate(() => window.sessionStorage.state), /Prompt|Answer/);
  await it.page.reload();
  await it.page.locator(".body", { hasText: "Answer 110." }).waitFor();
  await until(async () => Math.abs((await topOf("Prompt 110.")) - top) < 3);
});

test("after a gap in the changes it asks for a snapshot", async () => {
  many(1);
  await it.open();
  await until(() => it.updates.at(-1).head.spending);
  it.dropNext = true;
  it.transcript.user("Lost");
  await until(() => !it.dropNext);
  it.transcript.user("After");
  await it.row("Lost").waitFor();
  assert.ok(last("snapshot"));
});

test("rewound prompts are folded, and a search hit unfolds all that hides it", async () => {
  const fork = it.transcript.turn("Kept", "Yes").last;
  const turn = it.transcript.user("Abandoned").last;
  it.transcript
    .say(`${"Filler\n\n".repeat(60)}The needle`)
    .call("Bash", {}, "")
    .say("End").last = fork;
  many(100);
  await it.open();
  await it.send({ type: "reveal", target: { session: it.transcript.id, turn, query: "needle" } });
  await until(
    async () =>
      (await it.page.locator("mark").boundingBox()).y < 590 && (await it.page.locator("mark").boundingBox()).y > 60,
  );
  await it.send({ type: "collapse" });
  await press("Home");
  await it.page.getByText("1 rewound prompt").waitFor();
  assert.equal(await it.row("Abandoned").count(), 0);
});

test("plans, lists, questions and secrets", async () => {
  const key = `ghp_${"a1B2".repeat(9)}`;
  it.transcript.user("Go").call("ExitPlanMode", { plan: "# The plan" }, "ok");
  it.transcript.call("TodoWrite", { todos: [{ content: "Test it", status: "completed" }] }, "ok");
  it.transcript
    .call("AskUserQuestion", { questions: [{ question: "Which?" }] }, "ok", { answers: { "Which?": "Yen" } })
    .say(key);
  await it.open();
  await it.page.locator(".row").click();
  await it.page.getByText("Plan (approved)").click();
  await it.page.getByText("To-do list (1 of 1)").click();
  assert.match(await it.page.locator(".body").innerText(), /The plan[^]*Test it[^]*Which\?\s*Yen\s*\[masked\]/);
  await it.page.getByLabel("Reveal").click();
  await it.page.getByText(key).waitFor();
  await it.page.getByLabel("Mask").click();
  await it.page.getByText("[masked]").waitFor();
});

test(
  "the running turn shows what it does, and is still with reduced motion",
  { skip: process.platform !== "linux" },
  async (t) => {
    it.transcript
      .user("Go")
      .call("Write", { file_path: "a.py", content: "x" }, "ok")
      .say("Testing now")
      .call("Bash", { command: "pytest" });
    const agent = new Agent(it.store, it.workspace, it.transcript.id, { status: "busy" });
    t.after(() => agent.stop());
    await it.open();
    await until(async () =>
      /Testing now\s*Bash\s*pytest\s*running\s*\d+s · a\.py/.test(await it.page.locator(".activity").innerText()),
    );
    await it.page.emulateMedia({ reducedMotion: "reduce" });
    assert.equal(await it.page.evaluate(() => document.getAnimations().length), 0);
    agent.update({ status: "waiting", waitingFor: "permission prompt" });
    await it.page.getByText(/Waiting since .*: Bash: pytest/).waitFor();
  },
);
