import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Sidecar } from "../sidecar/sidecar";
import type { TurnName } from "../shared/messages";
import { cut, inert, PICKED_TITLE, promptName } from "../shared/words";

const FORMATS = [
  { label: "Markdown", format: "md" },
  { label: "HTML", description: "one file, with no script and no network", format: "html" },
] as const;
const EXTRAS = [
  { label: "Steps", description: "tool calls and earlier text", extra: "steps" },
  { label: "Thinking", extra: "thinking" },
  { label: "Images", description: "they cannot be masked", extra: "images" },
];

export async function exportSession(sidecar: Sidecar, session: string, turn?: TurnName): Promise<void> {
  const named = `“${inert(cut((await sidecar.ask("preview", { session })).title, PICKED_TITLE))}”`;
  const title = turn === undefined ? `Export Session ${named}` : `Export ${promptName(turn.number)} of ${named}`;
  const placeHolder = "Credentials and e-mail addresses are masked";
  const chosen = await vscode.window.showQuickPick(FORMATS, { title, placeHolder });
  const extras =
    chosen && (await vscode.window.showQuickPick(EXTRAS, { title, placeHolder: "Also include", canPickMany: true }));
  if (!chosen || !extras) return;

  const { label, format } = chosen;
  const name = await sidecar.ask("exportName", { session, format, number: turn?.number });
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const defaultUri = vscode.Uri.joinPath(folder, name);
  // The dialog asks before it returns a file that exists. It can return a folder that does not, which the sidecar makes.
  const uri = await vscode.window.showSaveDialog({ title, defaultUri, filters: { [label]: [format] } });
  if (!uri) return;
  if (uri.scheme !== "file") throw new Error("choose a folder on the machine that has the sessions");

  const flags = Object.fromEntries(extras.map(({ extra }) => [extra, true]));
  const progress = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  const done = await vscode.window.withProgress(progress, async (_, token) => {
    await sidecar
      .ask("export", { session, turn: turn?.key, format, path: uri.fsPath, replace: true, ...flags }, token)
      .catch((error: unknown) => {
        if (!token.isCancellationRequested) throw error;
      });
    return !token.isCancellationRequested;
  });
  if (!done) return;
  void vscode.window.showInformationMessage(inert(`Exported to ${uri.fsPath}`), "Open").then((open) => {
    if (open) void vscode.commands.executeCommand("vscode.open", uri);
  });
}
