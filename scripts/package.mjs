// Writes dist/*.vsix.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./setup.mjs";

await import("./build.mjs");
rmSync(join(root, "dist"), { recursive: true, force: true });
mkdirSync(join(root, "dist"));
// The Marketplace needs absolute links in the README. Extra arguments, such as --baseImagesUrl, go to vsce.
const links = process.argv[2] ? process.argv.slice(2) : ["--no-rewrite-relative-links"];
const vsce = ["node_modules/@vscode/vsce/vsce", "package", "--no-dependencies", "--allow-missing-repository"];
run(process.execPath, [...vsce, "--out", "dist", ...links], { stdio: ["ignore", "ignore", "inherit"] });
console.log("Wrote the VSIX to dist/");
