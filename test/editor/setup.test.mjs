// A wrong Python, an untrusted workspace, several folders, and how the view looks in each kind of theme.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { laySample, SAMPLE_ID } from "../../scripts/sample.mjs";
import { root } from "../../scripts/setup.mjs";
import { Editor } from "../support/editor.mjs";
import { pause, scratchMachine, until } from "../support/machine.mjs";
import { Transcript } from "../support/transcript.mjs";

const machine = scratchMachine();
const { workspace, store } = laySample(machine.folder);
const [blog, file, old] = ["blog", "both.code-workspace", "python"].map((name) => join(machine.folder, name));
const setFolders = (...paths) => writeFileSync(file, JSON.stringify({ folders: paths.map((path) => ({ path })) }));
const title = (text) => editor.view.locator("h1", { hasText: text }).waitFor();
let editor;

before(async () => {
  mkdirSync(blog);
  setFolders(workspace);
  writeFileSync(old, '#!/bin/sh\necho 309; echo "$0"\n', { mode: 0o755 });
  const checkpoints = join(workspace, ".git", "refs", "heads", "entire", "checkpoints");
  mkdirSync(checkpoints, { recursive: true });
  writeFileSync(join(checkpoints, "v1"), "");
  const settings = { "sessionOutline.pythonPath": old, "security.workspace.trust.startupPrompt": "never" };
  editor = await Editor.start(machine, file, {
    settings: { ...settings, "workbench.editor.useModal": "off" },
    trust: true,
  });
});
afterEach((t) => editor.keepEvidence(t));
after(async () => {
  await editor?.stop();
  machine.remove();
});

test("an old Python gives one message that says what to do, and correcting it is enough", async () => {
  await editor.toasts
    .filter({ hasText: /Python 3\.11 or newer is needed, but .* is 3\.9\. Correct or clear/ })
    .waitFor();
  await editor.icon.click();
  await editor.view.getByRole("button", { name: "Open Settings" }).waitFor();
  assert.equal(await editor.toasts.count(), 1);
  await editor.view.getByRole("button", { name: "Open Settings" }).click();
  await editor.page.locator(".settings-editor .setting-item-label", { hasText: "Python Path" }).waitFor();
  await editor.command("View: Close All Editors");
  editor.configure({ "sessionOutline.pythonPath": "" });
  await title("Fix checkout rounding");
  await editor.toasts.waitFor({ state: "detached" });
});

test("it works in Restricted Mode, where it runs no git", async () => {
  await editor.page.locator(".statusbar", { hasText: "Restricted Mode" }).waitFor();
  await until(() => editor.log().includes("git is not run until it is trusted"));
});

test("a folder that is added counts, until it is removed", async () => {
  new Transcript(store, blog).turn("About the blog", "Yes.");
  setFolders(workspace, blog);
  await title("About the blog");
  setFolders(workspace);
  await title("Fix checkout rounding");
});

const THEMES = {
  "vscode-dark": "Default Dark Modern",
  "vscode-light": "Default Light Modern",
  "vscode-high-contrast": "Default High Contrast",
  "vscode-high-contrast-light": "Default High Contrast Light",
};

test("in each kind of theme, narrow and wide, axe finds nothing and nothing overflows", async () => {
  const sample = new Transcript(store, workspace, SAMPLE_ID);
  sample
    .turn("لماذا يختلف المجموع بسنت واحد؟", "لأن كل سطر يُقرَّب وحده في `total`.")
    .turn("合計が一セントずれるのはなぜですか", "各行を別々に丸めているからです。");
  await editor.page.setViewportSize({ width: 1280, height: 1250 });
  for (const text of ["Use Decimal", "لماذا", "合計"]) await editor.row(text).locator(".row").click();
  await editor.view.getByText("Earlier steps (4)").click();
  await editor.view.locator(".fold-label", { hasText: "pytest" }).click();
  const page = editor.view.locator("body");
  await page.evaluate(
    (_, source) => window.eval(source),
    readFileSync(join(root, "node_modules", "axe-core", "axe.min.js"), "utf8"),
  );
  assert.equal(
    await editor
      .row("لماذا")
      .locator(".text")
      .first()
      .evaluate((text) => getComputedStyle(text).direction),
    "rtl",
  );

  for (const [kind, theme] of Object.entries(THEMES)) {
    editor.configure({ "workbench.colorTheme": theme });
    await until(async () => (await page.getAttribute("data-vscode-theme-kind")) === kind);
    for (const width of [250, 600]) {
      await editor.setSidebarWidth(width);
      await pause(300);
      // Kept for a person to look at.
      await editor.screenshot(editor.page.locator(".part.sidebar"), `${kind} ${width}`);
      const overflowing = await page.evaluate(
        () =>
          [...document.querySelectorAll("header, .item")].filter((item) => item.scrollWidth > item.clientWidth).length,
      );
      assert.equal(overflowing, 0, `${kind} at ${width}`);
    }
    // The page is transparent, and axe cannot see the sidebar's colour behind it.
    const violations = await page.evaluate(async (body) => {
      body.style.background = "var(--vscode-sideBar-background)";
      const { violations } = await window.axe.run();
      return violations.flatMap(({ id, nodes }) =>
        nodes.map(({ target, failureSummary }) => `${id} ${target} ${failureSummary}`),
      );
    });
    assert.deepEqual(violations, [], kind);
  }
});
