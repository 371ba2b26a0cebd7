// Opens the extension on the sample session, in a throw-away profile that sees no other session.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { laySample } from "./sample.mjs";
import { findProgram, inEnvironment, root, run } from "./setup.mjs";

await import("./build.mjs");
const scratch = mkdtempSync(join(tmpdir(), "outline-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
process.on("SIGINT", () => process.exit(130));
const { workspace, store } = laySample(scratch);
const editor = findProgram(["code", "code-insiders", "codium"]);

if (editor) {
  const settings = {
    "sessionOutline.sources": ["claude"],
    "sessionOutline.locations": { claude: store },
    "workbench.startupEditor": "none",
  };
  mkdirSync(join(scratch, "data", "User"), { recursive: true });
  writeFileSync(join(scratch, "data", "User", "settings.json"), JSON.stringify(settings));
  const profile = [`--user-data-dir=${join(scratch, "data")}`, `--extensions-dir=${join(scratch, "extensions")}`];
  const args = [
    "--wait",
    "--new-window",
    "--disable-workspace-trust",
    ...profile,
    `--extensionDevelopmentPath=${root}`,
    workspace,
  ];
  console.log(`Opening the sample in ${editor}. Close the window to end.`);
  // On Windows the launcher is a batch file, which only a shell runs.
  if (editor.endsWith(".cmd")) run([editor, ...args].map((word) => `"${word}"`).join(" "), [], { shell: true });
  else run(editor, args);
} else {
  console.log(
    "No editor (code, code-insiders or codium) is on PATH, so here is the sample's outline in the terminal.\n",
  );
  const show = ["show", "--cwd", workspace, "--agent", "claude", "--location", `claude=${store}`];
  run(inEnvironment("session-outline"), show, { env: { ...process.env, PAGER: "" } });
}
