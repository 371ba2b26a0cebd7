// Arguments go to test/bench/run.py.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ensure, inEnvironment, makeEnvironment, PIP, python, root, run } from "./setup.mjs";

run(process.execPath, ["scripts/package.mjs"], { stdio: ["ignore", "ignore", "inherit"] });
ensure(".cache/peers", ["requirements/peers.txt"], () => {
  makeEnvironment(".cache/peers");
  const install = [...PIP, "--requirement", "requirements/peers.txt"];
  const { status } = spawnSync(inEnvironment("python", ".cache/peers"), install, { cwd: root });
  if (status)
    console.error("The peers could not be installed, and are reported as not run. Delete .cache/peers to try again.");
});
ensure(".cache/ccusage", ["scripts/bench.mjs"], () => {
  mkdirSync(join(root, ".cache/ccusage"), { recursive: true });
  const install = ["install", "--silent", "--ignore-scripts", "--prefix", ".cache/ccusage", "ccusage@20.0.24"];
  if (spawnSync("npm", install, { cwd: root, shell: process.platform === "win32" }).status)
    console.error("ccusage could not be installed, and is reported as not run. Delete .cache/ccusage to try again.");
});
run(python, ["test/bench/run.py", ...process.argv.slice(2)]);
