// Bundles the extension and the page into out/. With --watch, again on every change.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { licences } from "./licences.mjs";
import { root, setUp, setUpBundle } from "./setup.mjs";
import { thisTarget } from "./targets.mjs";

setUp();
// Run from the checkout, the extension needs this machine's bundle. A build for other targets does not.
if (!process.argv.some((word) => word.startsWith("--target"))) setUpBundle(thisTarget());
const esbuild = await import("esbuild");
const watch = process.argv.includes("--watch");

/** @satisfies {import("esbuild").BuildOptions} */
const common = { absWorkingDir: root, bundle: true, minify: !watch, sourcemap: "linked", metafile: true };
/** @type {import("esbuild").BuildOptions[]} */
const builds = [
  {
    ...common,
    entryPoints: ["extension/extension.ts"],
    outdir: "out",
    platform: "node",
    target: "node20",
    external: ["vscode"],
  },
  {
    ...common,
    entryPoints: ["media/main.tsx"],
    outdir: "out/page",
    target: "chrome122",
    loader: { ".ttf": "file" },
    assetNames: "[name]",
  },
];

if (watch) {
  for (const options of builds) await (await esbuild.context({ ...options, logLevel: "info" })).watch();
} else {
  const results = await Promise.all(builds.map((options) => esbuild.build(options)));
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
  writeFileSync(join(root, "out", "third-party-licences.txt"), licences(inputs));
}
