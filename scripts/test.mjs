// Lint, types and all tests. With `--target all`, the VSIX of every platform is built and checked.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { chromium, codeServer } from "./programs.mjs";
import { inEnvironment, python, root, run } from "./setup.mjs";
import { thisTarget } from "./targets.mjs";

/** @type {(...args: string[]) => void} */
const node = (...args) => run(process.execPath, args);

node("scripts/package.mjs", "--target", `${thisTarget()},universal`, ...process.argv.slice(2));
run(inEnvironment("ruff"), ["check"]);
run(inEnvironment("ruff"), ["format", "--check"]);
run(inEnvironment("mypy"), []);
run(inEnvironment("lint-imports"), []);
node("node_modules/typescript/bin/tsc");
node("node_modules/eslint/bin/eslint.js", "--max-warnings=0");
node("node_modules/prettier/bin/prettier.cjs", "--check", "--log-level=warn", ".");
run(python, ["-m", "pytest", "--quiet", "-rs", "--numprocesses=3"]);

const suites = [
  { folder: "scripts", lacks: [] },
  { folder: "extension", lacks: [] },
  { folder: "media", lacks: [!chromium && "Chromium"] },
  { folder: "editor", lacks: [!chromium && "Chromium", !codeServer && "code-server"] },
].map(({ folder, lacks }) => ({ folder, lacks: lacks.filter(Boolean) }));

for (const { folder } of suites.filter(({ lacks }) => !lacks.length)) {
  const files = readdirSync(join(root, "test", folder), { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".test.mjs"),
  );
  node("--test", "--test-reporter=spec", "--test-concurrency=1", ...files.map((name) => join("test", folder, name)));
}
for (const { folder, lacks } of suites.filter(({ lacks }) => lacks.length)) {
  const bar = "!".repeat(100);
  console.error(
    `${bar}\nNOT RUN: the tests in test/${folder}, for want of ${lacks.join(" and ")}. See docs/development.md.\n${bar}`,
  );
  if (process.env.CI) process.exitCode = 1;
}
