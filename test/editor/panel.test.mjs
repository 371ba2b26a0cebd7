// Sessions that run in the tabs of Claude Code's own extension.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { Agent } from "../support/agent.mjs";
import { Editor } from "../support/editor.mjs";
import { pause, scratchMachine } from "../support/machine.mjs";
import { packagePanel } from "../support/panel.mjs";
import { Transcript } from "../support/transcript.mjs";

const machine = scratchMachine();
const [store, workspace] = [machine.env.CLAUDE_CONFIG_DIR, join(machine.folder, "shop")];
let editor, agents;

before(async () => {
  mkdirSync(workspace);
  agents = ["Older tab", "Newer tab"].map(
    (prompt) =>
      new Agent(store, workspace, new Transcript(store, workspace).user(prompt).id, { entrypoint: "claude-vscode" }),
  );
  editor = await Editor.start(machine, workspace, {
    others: [await packagePanel(machine.folder)],
    settings: { "extensions.confirmedUriHandlerExtensionIds": ["anthropic.claude-code"] },
  });
});
afterEach((t) => editor.keepEvidence(t));
after(async () => {
  for (const agent of agents) agent.stop();
  await editor?.stop();
  machine.remove();
});

const title = (text) => editor.view.locator("h1", { hasText: text }).waitFor();
const tab = (text) => editor.page.locator(".tabs-container .tab", { hasText: text });

async function openTab(label) {
  await editor.command("Open a Panel Tab");
  await editor.page.locator(".quick-input-title", { hasText: "Tab" }).waitFor();
  await editor.page.locator(".quick-input-box input").fill(label);
  await editor.page.keyboard.press("Enter");
  await tab(label).waitFor();
}

test("a tab whose title names one session switches to it, and any other tab changes nothing", async () => {
  await editor.icon.click();
  await openTab("Newer tab");
  await title("Newer tab");
  await openTab("Older…");
  await title("Older tab");
  await openTab("Claude Code");
  await pause(500);
  await title("Older tab");
  await tab("Newer tab").click();
  await title("Newer tab");
});

test("a wait in the active tab is not notified, and one in another tab leads to that session's link", async () => {
  const [older, newer] = agents;
  newer.update({ status: "waiting" });
  await editor.icon.locator(".badge-content", { hasText: "1" }).waitFor();
  await pause(700);
  assert.equal(await editor.toasts.count(), 0);
  older.update({ status: "waiting" });
  await editor.toasts.getByRole("button", { name: "Go to Session" }).click();
  await tab(`/open session=${older.entry.sessionId}`).waitFor();
});
