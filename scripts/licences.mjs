import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { root } from "./setup.mjs";

/** The licences of the npm packages among esbuild's `inputs`. Packaging appends those of the target's bundle.
 * @type {(inputs: string[]) => string} */
export const licences = (inputs) => {
  /** @type {Map<string, string>} */
  const folders = new Map();
  for (const input of inputs) {
    const [folder, name] = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input) ?? [];
    if (folder && name) folders.set(name, join(root, folder));
  }
  const sections = [...folders].sort().map(([name, folder]) => {
    const files = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
      .map((file) => join(folder, file))
      .filter((file) => statSync(file).isFile());
    if (!files.length) throw new Error(`${name} comes with no licence file`);
    return [`===== ${name} =====`, ...files.map((file) => readFileSync(file, "utf8").trim())].join("\n\n");
  });
  return `Claude Session Outline includes these works under their own licences. Unused files and debugging data are left out, and nothing else is changed.\n\n${sections.join("\n\n")}\n\n`;
};
