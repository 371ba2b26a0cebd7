// The browser and the editor that tests and benchmarks drive.
import { join } from "node:path";
import { findProgram, root } from "./setup.mjs";

export const chromium = process.env.CHROMIUM ?? findProgram(["chromium", "chromium-browser", "google-chrome"]);
export const codeServer =
  process.env.CODE_SERVER ?? findProgram(["code-server"], [join(root, ".cache", "code-server", "bin")]);
