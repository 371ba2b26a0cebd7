// The page asks only for what has changed, and never on a timer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Agent } from "../../support/agent.mjs";
import { pause, until } from "../../support/machine.mjs";
import { useWebview } from "../../support/webview.mjs";

const it = useWebview();
const asked = () =>
  it.posted
    .filter(({ type }) => type === "ask")
    .map(({ method }) => method)
    .filter((method) => method !== "details");

test("opening a turn is one request, and opening it again none", async () => {
  it.transcript.user("Go").think("Hm").call("Bash", { command: "ls" }, "ok").say("Done");
  await it.open();
  for (let round = 0; round < 2; round++) {
    await it.page.locator(".row").click();
    await it.page.getByText("Earlier steps (1)").waitFor();
    await it.page.locator(".row").click();
  }
  assert.deepEqual(asked(), ["turn"]);
});

test("requests work while the machine is offline", async () => {
  it.transcript.turn("Go", "Done");
  await it.open();
  await it.page.context().setOffline(true);
  await it.page.locator(".row").click();
  await it.page.locator(".body", { hasText: "Done" }).waitFor();
  assert.deepEqual(asked(), ["turn"]);
});

test("a subagent's work shows with no polling", { skip: process.platform !== "linux" }, async (t) => {
  it.transcript.user("Go").call("Agent", { description: "Fix", prompt: "Fix it" }, "Started", { agentId: "a1" });
  const agent = new Agent(it.store, it.workspace, it.transcript.id, { status: "busy" });
  t.after(() => agent.stop());
  await it.open();
  await it.page.locator(".row").click();
  it.transcript.subagent("a1").user("Fix it").call("Write", { file_path: "a.py", content: "x" }, "ok");
  await it.page.locator(".activity .of-subagent", { hasText: "a.py" }).waitFor();
  await it.page.locator(".files", { hasText: "a.py" }).waitFor();
  await pause(1200);
  const count = it.posted.length;
  await pause(2500);
  assert.equal(it.posted.length, count);
});

test("rows added in front do not move what is on screen", async () => {
  for (let turn = 1; turn <= 200; turn++) it.transcript.turn(`Prompt ${turn}.`, "Yes");
  await it.open();
  await until(() => it.updates.at(-1).head.spending);
  await pause(300);
  await it.page.locator(".scroller").evaluate((element) => (element.scrollTop = 6200));
  const topOf = async () => Math.round((await it.row("Prompt 110.").boundingBox()).y);
  await pause(300);
  const top = await topOf();
  const [snapshot, last] = [it.updates.findLast(({ after }) => after.length === 200), it.updates.at(-1)];
  const kept = { first: snapshot.after[0].key, last: snapshot.after.at(-1).key };
  const before = Array.from({ length: 50 }, (_, n) => ({ key: `early ${n}`, revision: 0, text: "Early", time: null }));
  await it.send({ type: "change", update: { ...last, serial: last.serial + 1, before, kept, changed: [], after: [] } });
  await it.page.getByText("250 prompts").waitFor();
  await until(async () => (await it.row("Prompt 110.").locator(".number").textContent()) === "160");
  await pause(300);
  assert.equal(await topOf(), top);
});
