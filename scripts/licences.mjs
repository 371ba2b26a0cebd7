import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { root } from "./setup.mjs";

/** The licences of all that the VSIX holds: the npm packages among esbuild's `inputs`, and the Python libraries.
 * @type {(inputs: string[]) => string} */
export const licences = (inputs) => {
  /** @type {Map<string, string>} */
  const folders = new Map();
  for (const input of inputs) {
    const [folder, name] = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input) ?? [];
    if (folder && name) folders.set(name, join(root, folder));
  }
  for (const path of readdirSync(join(root, "bundled"), { recursive: true, encoding: "utf8" })) {
    const name = /([^\\/]+)\.dist-info$/.exec(path)?.[1];
    if (name) folders.set(name, join(root, "bundled", path));
  }
  const sections = [...folders].sort().map(([name, folder]) => {
    const files = readdirSync(folder, { recursive: folder.endsWith(".dist-info"), encoding: "utf8" })
      .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
      .map((file) => join(folder, file))
      .filter((file) => statSync(file).isFile());
    if (!files.length) throw new Error(`${name} comes with no licence file`);
    return [`===== ${name} =====`, ...files.map((file) => readFileSync(file, "utf8").trim())].join("\n\n");
  });
  return `Claude Session Outline includes these works, unchanged, under their own licences.\n\n${sections.join("\n\n")}\n`;
};
