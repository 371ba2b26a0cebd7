// The platforms that get a VSIX of their own, and the file that each is written to. Nothing here may import a package.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const TARGETS = ["linux-x64", "linux-arm64", "darwin-arm64", "darwin-x64", "win32-x64", "universal"];

/** @type {() => string} */
export const thisTarget = () => {
  const name = `${process.platform}-${process.arch}`;
  const { header } = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (process.report.getReport());
  const isMusl = process.platform === "linux" && !header.glibcVersionRuntime;
  return TARGETS.includes(name) && !isMusl ? name : "universal";
};

/** @type {(target?: string) => string} */
export const vsixOf = (target = thisTarget()) => {
  const { name, version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  return fileURLToPath(new URL(`../dist/${name}-${target}-${version}.vsix`, import.meta.url));
};
