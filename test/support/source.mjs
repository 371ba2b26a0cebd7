import { build } from "esbuild";
import { root } from "../../scripts/setup.mjs";

/** Imports one of the project's TypeScript modules. */
export async function importSource(path) {
  const options = { absWorkingDir: root, entryPoints: [path], bundle: true, format: "esm", platform: "node" };
  const { outputFiles } = await build({ ...options, write: false });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
}
