// A stand-in for Claude Code's own extension: its id, its tabs' view type and its link, and nothing else.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";

const MAIN = `
const vscode = require("vscode");
exports.activate = () => {
  const open = (title) => vscode.window.createWebviewPanel("claudeVSCodePanel", title, vscode.ViewColumn.One);
  vscode.commands.registerCommand("panel.open", async () => open(await vscode.window.showInputBox({ title: "Tab", ignoreFocusOut: true })));
  vscode.window.registerUriHandler({ handleUri: (uri) => open(uri.path + " " + uri.query) });
};`;

export async function packagePanel(folder) {
  const [cwd, packagePath] = [join(folder, "panel"), join(folder, "panel.vsix")];
  const manifest = {
    publisher: "anthropic",
    name: "claude-code",
    version: "0.0.1",
    engines: { vscode: "^1.91.0" },
    main: "main.js",
    files: ["main.js"],
    activationEvents: ["onUri"],
    contributes: { commands: [{ command: "panel.open", title: "Open a Panel Tab" }] },
  };
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), JSON.stringify(manifest));
  writeFileSync(join(cwd, "main.js"), MAIN);
  await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  return packagePath;
}
