// What a closed row says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Agent } from "../../support/agent.mjs";
import { pause, until } from "../../support/machine.mjs";
import { useWebview } from "../../support/webview.mjs";

const it = useWebview();
const says = (prompt, pattern) => until(async () => pattern.test(await it.row(prompt).innerText()));
const linuxOnly = { skip: process.platform !== "linux" };
const created = { type: "create", originalFile: null, structuredPatch: [] };

test("a row gives the start of its answer, its time, its files, and what went wrong", async () => {
  const { transcript } = it;
  transcript.user("Edit it").call("Write", { file_path: "a.py", content: "1\n2\n" }, "ok", created);
  transcript.say("## Done\n\nThe total **now** rounds once.");
  transcript.user("Ask me").call("AskUserQuestion", { questions: [{ question: "Which currency?" }] });
  transcript.user("Stop").say("Half").user("[Request interrupted by user]");
  transcript.user("Fail").node({ type: "assistant", isApiErrorMessage: true, message: { content: "API Error: 529" } });
  transcript.user(
    "<command-name>/model</command-name><command-args>a b c d e f g h i j k l m n o p q r s</command-args>",
  );
  await it.open();
  await says("Edit it", /Done The total now rounds once\.[^]*1s[^]*1 file \+2/);
  await says("Ask me", /Which currency\?/);
  await says("Stop", /interrupted/);
  await says("Fail", /API Error: 529/);
  assert.ok((await it.row("/model").boundingBox()).height < 26);

  await it.surround({ compact: true });
  await until(async () => (await it.page.locator(".preview, .row-facts").count()) === 0);
});

test("a row offers VS Code its own menu, about its own turn", async () => {
  it.many(2);
  await it.open();
  const context = JSON.parse(await it.row("Prompt 2.").locator(".row").getAttribute("data-vscode-context"));
  assert.deepEqual(context, {
    webviewSection: "turn",
    preventDefaultContextMenuItems: true,
    session: it.transcript.id,
    turn: { key: it.transcript.keys[1], number: 2 },
    answered: true,
    edited: false,
  });
});

test("a running turn shows its to-do list and its current step", linuxOnly, async (t) => {
  const todos = [
    { content: "Add the model", status: "completed" },
    { content: "Write the tests", status: "in_progress" },
  ];
  it.transcript.user("Go").call("TodoWrite", { todos }, "ok").call("Bash", { command: "pytest -q" });
  const agent = new Agent(it.store, it.workspace, it.transcript.id, { status: "busy" });
  t.after(() => agent.stop());
  await it.open();
  await says("Go", /Add the model\s*Write the tests\s*Bash\s*pytest -q[^]*1 of 2 done/);
});

test("a line marks what arrived while the user was away, and stays while they read", async () => {
  const line = (prompt) => it.row(prompt).getByText("New since you looked");
  it.many(2);
  await it.open();
  it.transcript.turn("Watched", "Yes");
  await until(() => it.last("seen")?.seen.turn === it.transcript.keys[2]);
  assert.equal(await it.page.locator(".new").count(), 0);

  await it.surround({ focused: false });
  await pause(100);
  it.transcript.turn("Missed", "Yes").turn("Missed too", "Yes");
  await it.row("Missed too").waitFor();
  await it.page.reload();
  await line("Missed").waitFor();
  await it.surround({ focused: true });
  await until(() => it.last("seen").seen.turn === it.transcript.keys[4]);
  assert.equal(await line("Missed").count(), 1);
  await it.page.reload();
  await it.row("Missed too").waitFor();
  assert.equal(await it.page.locator(".new").count(), 0);
});

test("a turn that ended while the user was away is new", async () => {
  it.many(2);
  it.surroundings.lastSeen[it.transcript.id] = { turn: it.transcript.keys[1], ended: false };
  await it.open();
  await it.row("Prompt 2.").getByText("New since you looked").waitFor();
});

test("with the session in an editor tab, a click takes that there, and the twisty still opens the row", async () => {
  it.many(2);
  it.surroundings.readers = [it.transcript.id];
  await it.open();
  await it.row("Prompt 1.").locator(".text").click();
  await until(() => it.last("chose")?.target.turn === it.transcript.keys[0]);
  assert.equal(await it.page.locator(".body").count(), 0);
  await it.row("Prompt 1.").locator(".twisty").click();
  await it.page.locator(".body", { hasText: "Answer 1." }).waitFor();
});

test("a closed row counts its failed calls", async () => {
  it.transcript.user("Test it").call("Bash", { command: "pytest" }).fail("Exit code 1").say("Red.");
  await it.open();
  await says("Test it", /1 failed/);
});

test("a letter starts the filter from inside an open row too", async () => {
  it.transcript.user("Look").call("Bash", { command: "ls" }, "a.py").say("Seen.");
  await it.open();
  await it.row("Look").locator(".row").click();
  await it.row("Look").locator(".fold-label").first().focus();
  await it.page.keyboard.type("see");
  await until(async () => (await it.page.getByLabel("Filter prompts").inputValue()) === "see");
});
