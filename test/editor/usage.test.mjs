// Context, cost and the brief. The tests run in order, in one window.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { Editor } from "../support/editor.mjs";
import { scratchMachine, until } from "../support/machine.mjs";
import { Transcript } from "../support/transcript.mjs";

const machine = scratchMachine();
const [store, workspace] = [machine.env.CLAUDE_CONFIG_DIR, join(machine.folder, "shop")];
let editor;

function respond(session, text, usage) {
  const message = {
    model: "claude-sonnet-4-5",
    id: text,
    stop_reason: "end_turn",
    content: [{ type: "text", text }],
    usage,
  };
  return session.node({ message, type: "assistant" });
}

before(async () => {
  mkdirSync(workspace);
  new Transcript(store, workspace).turn("Write the changelog", "It is written.");
  const session = new Transcript(store, workspace).user("Add gift cards");
  respond(session, "The model is there.", { input_tokens: 150_000 });
  const compactMetadata = { preTokens: 150_000, postTokens: 20_000 };
  session.node({ type: "system", subtype: "compact_boundary", compactMetadata }).user("Now the tests");
  respond(session, "They pass.", { cache_read_input_tokens: 78_000, output_tokens: 100_000 });
  editor = await Editor.start(machine, workspace);
  await editor.icon.click();
});
afterEach((t) => editor.keepEvidence(t));
after(async () => {
  await editor?.stop();
  machine.remove();
});

const figures = (text) => editor.view.locator("header .spending", { hasText: text });
const tableHas = (text) => editor.page.locator(".editor-instance .view-line", { hasText: text }).first().waitFor();

test("the header has the context and the cost, a divider what it freed, and a turn its own", async () => {
  const tooltip = await figures("78k context · ≈$1.97").getAttribute("title");
  assert.match(tooltip, /78\.0k read from the cache[^]*An estimate at API prices of 20/);
  await editor.view.getByText("Compacted · ≈72k freed").waitFor();
  await editor.row("Now the tests").locator(".row").click();
  await editor.view.locator(".cost", { hasText: "78k context · 100.0k out · ≈$1.52" }).waitFor();
});

test("Show Usage opens the table", async () => {
  await editor.ours("Show Usage");
  await editor.picks.filter({ hasText: /Last 7 Days.*this workspace/ }).click();
  await tableHas(/≈\$1\.97\s+Total/);
  await tableHas(/Add\sgift\scards/);
  await editor.command("View: Close All Editors");
});

test("a setting hides money, and leaves the tokens", async () => {
  editor.configure({ "sessionOutline.showCost": false });
  await figures(/^78k context$/).waitFor();
  await editor.view.locator(".cost", { hasText: /100\.0k out\s*$/ }).waitFor();
  assert.doesNotMatch(await editor.view.locator("body").innerHTML(), /\$|API prices/);
  await editor.ours("Show Usage");
  await editor.picks.filter({ hasText: /All Time.*all projects/ }).click();
  await tableHas(/100\.0k\s+Total/);
  await editor.command("View: Close All Editors");
});

test("Copy Brief copies the session on show, and its twin all sessions of a time", async () => {
  await editor.ours("Copy Brief");
  const brief = await until(async () => /[^]*They pass\.[^]*/.exec(await editor.clipboard()));
  assert.doesNotMatch(brief[0], /changelog/);
  await editor.ours("Copy Brief of Recent Sessions");
  await editor.picks.filter({ hasText: "Since Yesterday" }).click();
  await until(async () => (await editor.clipboard()).includes("Write the changelog"));
});
