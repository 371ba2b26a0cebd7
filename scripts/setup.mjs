// What the other scripts need, installed on first use. Nothing here may import a package.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { thisTarget } from "./targets.mjs";

export const root = fileURLToPath(new URL("..", import.meta.url));
const windows = process.platform === "win32";

/** @type {(name: string, environment?: string) => string} */
export const inEnvironment = (name, environment = ".venv") =>
  join(root, environment, windows ? "Scripts" : "bin", name);
export const python = inEnvironment("python");

/** @typedef {import("node:child_process").SpawnSyncOptions} Options */

/** Run a program in the project's root, and stop the script if it fails.
 * @type {(program: string, args: string[], options?: Options, failure?: string) => void} */
export const run = (program, args, options = {}, failure = `Failed: ${[program, ...args].join(" ")}`) => {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (status === 0) return;
  console.error(error ? `${failure} (${error.message})` : failure);
  process.exit(status ?? 1);
};

/** Run a package manager.
 * @type {(program: string, args: string[], options?: Options) => void} */
export const install = (program, args, options) => {
  const advice = "If this machine is offline, connect it and try again: a first build needs the network.";
  run(program, args, options, `Could not download the build tools. ${advice}`);
};

/** @type {(names: string[], more?: string[]) => string | undefined} */
export const findProgram = (names, more = []) => {
  const folders = [...more, ...(process.env.PATH ?? "").split(delimiter).filter(Boolean)];
  const files = names.flatMap((name) => (windows ? [`${name}.exe`, `${name}.cmd`] : [name]));
  return files.flatMap((file) => folders.map((folder) => join(folder, file))).find(existsSync);
};

/** Make a folder, unless it was last made from the same inputs.
 * @type {(folder: string, inputs: string[], make: () => void) => void} */
export const ensure = (folder, inputs, make) => {
  const digest = createHash("sha256").update(root);
  for (const input of inputs) digest.update(readFileSync(join(root, input)));
  const [stamp, wanted] = [join(root, folder, ".made-from"), digest.digest("hex")];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  console.log(`Setting up ${folder}`);
  make();
  writeFileSync(stamp, wanted);
};

/** @type {(folder: string) => void} */
export const makeEnvironment = (folder) => {
  const names = ["python3", "python", "py", "python3.15", "python3.14", "python3.13", "python3.12", "python3.11"];
  const check = ["-c", "import sys; sys.exit(sys.version_info < (3, 11))"];
  const found = names.find((name) => spawnSync(name, check).status === 0);
  if (!found) {
    console.error("Python 3.11 or newer is needed, and none is on PATH.");
    process.exit(1);
  }
  run(found, ["-m", "venv", "--clear", folder]);
};

export const PIP = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];

export function setUpPython() {
  ensure(".venv", ["requirements/dev.txt", "pyproject.toml"], () => {
    makeEnvironment(".venv");
    install(python, [...PIP, "--require-hashes", "--requirement", "requirements/dev.txt"]);
    run(python, [...PIP, "--no-deps", "--no-build-isolation", "--editable", "."]);
  });
}

/** @type {(...args: string[]) => void} */
export const bundle = (...args) => run(python, ["-m", "scripts.bundle", ...args], {}, "No bundle was made.");

export function bundleInputs() {
  const scripts = readdirSync(join(root, "scripts", "bundle")).filter((name) => name.endsWith(".py"));
  return ["requirements/bundle.txt", "requirements/python.txt", ...scripts.map((name) => `scripts/bundle/${name}`)];
}

/** Returns the bundle's folder. This machine's lies where the extension looks for it when it is run from the checkout.
 * @type {(target: string) => string} */
export const setUpBundle = (target) => {
  const folder = target === thisTarget() ? "bundled" : `.cache/bundled/${target}`;
  ensure(folder, bundleInputs(), () => bundle("fill", target, folder));
  return join(root, folder);
};

export function setUp() {
  ensure("node_modules", ["package-lock.json"], () => {
    install("npm", ["ci", "--ignore-scripts", "--no-audit", "--loglevel=error"], { shell: windows });
  });
  setUpPython();
}
