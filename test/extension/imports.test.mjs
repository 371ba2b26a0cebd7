import assert from "node:assert/strict";
import { test } from "node:test";
import { ESLint } from "eslint";
import typescript from "typescript-eslint";
import { root } from "../../scripts/setup.mjs";

const eslint = new ESLint({ cwd: root, overrideConfig: typescript.configs.disableTypeChecked });

for (const [filePath, target, allowed] of [
  ["media/App.tsx", "../extension/shared/words", true],
  ["media/App.tsx", "../extension/views/html", false],
  ["media/list/List.tsx", "../../extension/notices", false],
  ["media/list/List.tsx", "../turn/Turn", true],
  ["media/turn/Turn.tsx", "../list/items", false],
  ["media/host/feed.ts", "../controls", false],
  ["extension/shared/words.ts", "vscode", false],
  ["extension/sidecar/sidecar.ts", "../views/page", false],
  ["extension/views/page.ts", "../commands/routes", false],
  ["extension/extension.ts", "../media/App", false],
]) {
  test(`${filePath} ${allowed ? "may" : "may not"} import ${target}`, async () => {
    const [{ messages }] = await eslint.lintText(`import "${target}";\n`, { filePath });
    assert.deepEqual(
      messages.map(({ ruleId }) => ruleId),
      allowed ? [] : ["no-restricted-imports"],
    );
  });
}
