// What the first release stored opens in this build.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Editor } from "../support/editor.mjs";
import { pause, scratchMachine, until } from "../support/machine.mjs";
import { firstRelease } from "../support/release.mjs";
import { Transcript } from "../support/transcript.mjs";

const machine = scratchMachine();
const [store, workspace] = [machine.env.CLAUDE_CONFIG_DIR, join(machine.folder, "shop")];
let editor;
after(async () => {
  await editor?.stop();
  machine.remove();
});

test("a pin, open rows and a position survive an upgrade", async () => {
  mkdirSync(workspace);
  const pinned = new Transcript(store, workspace).raw({ type: "custom-title", customTitle: "The pinned one" });
  for (let n = 1; n <= 200; n++) pinned.user(`Prompt ${n}.`).think(`Thought ${n}.`).say(`Answer ${n}.`);
  await pause(10);
  new Transcript(store, workspace).turn("The latest one", "Yes.");

  editor = await Editor.start(machine, workspace, { vsix: firstRelease() });
  await editor.ours("Switch Session");
  await editor.picks.filter({ hasText: "The pinned one" }).click();
  await editor.row("Prompt 200.").waitFor();
  assert.equal(await editor.view.locator(".preview").count(), 0, "this is not the first release");
  await editor.view.locator(".scroller").evaluate((element) => (element.scrollTop = 2000));
  await pause(500);
  const topRow = () =>
    editor.view.locator(".scroller").evaluate((scroller) => {
      const { x, y } = scroller.getBoundingClientRect();
      return document
        .elementFromPoint(x + 100, y + 2)
        .closest(".item")
        .querySelector(".text").textContent;
    });
  const top = await topRow();
  const opened = Number(/\d+/.exec(top)[0]) + 3;
  await editor.row(`Prompt ${opened}.`).locator(".row").click();
  await editor.view.getByText("Thinking").click();
  await editor.view.getByText(`Thought ${opened}.`).waitFor();
  await pause(2000);

  editor.install();
  await editor.reload();
  await editor.view.locator(".preview").first().waitFor({ timeout: 60_000 });
  await editor.view.locator("h1", { hasText: "The pinned one" }).waitFor();
  await editor.view.locator(".mode", { hasText: "pinned" }).waitFor();
  await editor.view.getByText(`Thought ${opened}.`).waitFor();
  await until(async () => (await topRow()) === top);
});
