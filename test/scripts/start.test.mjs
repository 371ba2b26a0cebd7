import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/setup.mjs";
import { scratchMachine } from "../support/machine.mjs";

function start(t, editor) {
  const machine = scratchMachine();
  t.after(machine.remove);
  if (editor) writeFileSync(join(machine.folder, "code"), editor, { mode: 0o755 });
  const env = { ...machine.env, PATH: machine.folder };
  return execFileSync(process.execPath, ["scripts/start.mjs"], { cwd: root, env, encoding: "utf8" });
}

test("with no editor, npm start prints the sample's outline and says why", (t) => {
  assert.match(start(t), /No editor .* is on PATH[^]*Fix checkout rounding[^]*> Use Decimal in the cart/);
});

test(
  "with an editor, it opens the sample in a profile that is then thrown away",
  { skip: process.platform === "win32" },
  (t) => {
    const lines = start(t, '#!/bin/sh\nprintf "%s\\n" "$@"\n').trim().split("\n");
    assert.ok(lines.includes(`--extensionDevelopmentPath=${root}`));
    const profile = lines.find((line) => line.startsWith("--user-data-dir=")).split("=")[1];
    assert.deepEqual([lines.at(-1).endsWith("shop"), existsSync(profile)], [true, false]);
  },
);
