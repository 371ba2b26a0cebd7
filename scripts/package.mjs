// Writes this machine's VSIX to dist/, or those that `--target NAME,NAME` or `--target all` asks for.
// Other arguments, such as --baseImagesUrl, go to vsce.
import { appendFileSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { bundle, python, root, run, setUpBundle } from "./setup.mjs";
import { TARGETS, thisTarget, vsixOf } from "./targets.mjs";

const CONTENTS = ["package.json", "README.md", "CHANGELOG.md", "LICENSE", "docs", "media/assets", "out", "server"];
const LEFT_OUT = /(__pycache__|\.map|\.DS_Store)$/;

const { targets, forVsce } = parse(process.argv.slice(2));
await import("./build.mjs");
run(python, ["scripts/prices.py"]);
const bundles = targets.map((target) => ({ target, folder: setUpBundle(target) }));
const scratch = mkdtempSync(join(tmpdir(), "outline-vsix-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
rmSync(join(root, "dist"), { recursive: true, force: true });
mkdirSync(join(root, "dist"));
for (const { target, folder } of bundles) pack(target, stage(target, folder));

/** @param {string[]} given */
function parse(given) {
  const words = given.flatMap((word) => (word.startsWith("--target=") ? word.split("=") : [word]));
  /** @type {string[]} */
  const names = [];
  for (let at; (at = words.indexOf("--target")) >= 0;) names.push(...(words.splice(at, 2)[1] ?? "").split(","));
  const unknown = names.find((name) => name !== "all" && !TARGETS.includes(name));
  if (unknown !== undefined) {
    console.error(`There is no target "${unknown}". Choose from: ${TARGETS.join(", ")}, all.`);
    process.exit(2);
  }
  if (!names.length) names.push(thisTarget());
  return {
    targets: TARGETS.filter((target) => names.includes(target) || names.includes("all")),
    // The Marketplace needs absolute links in the README, which vsce makes when it is given addresses.
    forVsce: words.length ? words : ["--no-rewrite-relative-links"],
  };
}

/** Lay out what a VSIX holds, in a folder of its own.
 * @param {string} target @param {string} bundled */
function stage(target, bundled) {
  const folder = join(scratch, target);
  const options = { recursive: true, filter: (/** @type {string} */ path) => !LEFT_OUT.test(path) };
  for (const path of CONTENTS) cpSync(join(root, path), join(folder, path), options);
  cpSync(bundled, join(folder, "bundled"), { recursive: true });
  const prices = JSON.parse(readFileSync(join(root, "server/session_outline/model/prices.json"), "utf8"));
  const licences = `===== ${prices.source} =====\n\n${prices.licence}\n${readFileSync(join(bundled, "licences.txt"), "utf8")}`;
  appendFileSync(join(folder, "out", "third-party-licences.txt"), licences);
  writeFileSync(join(folder, ".vscodeignore"), ".vscodeignore\nbundled/.made-from\nbundled/licences.txt\n");
  if (target !== "universal") bundle("compile", join(folder, "server"));
  return folder;
}

/** @param {string} target @param {string} folder */
function pack(target, folder) {
  const file = vsixOf(target);
  const vsce = [join(root, "node_modules/@vscode/vsce/vsce"), "package", "--no-dependencies"];
  const platform = target === "universal" ? [] : ["--target", target];
  const args = [...vsce, "--allow-missing-repository", ...platform, "--out", file, ...forVsce];
  run(process.execPath, args, { cwd: folder, stdio: ["ignore", "ignore", "inherit"] });
  console.log(`Wrote ${relative(root, file)} (${(statSync(file).size / 1e6).toFixed(1)} MB)`);
}
