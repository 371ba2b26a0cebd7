import * as vscode from "vscode";
import type { InputParams } from "../shared/protocol";
import type { Sidecar } from "../sidecar/sidecar";

const SCHEME = "session-outline-history";

/** Read-only editors for inputs that are in an agent's history alone, and so have no turn to show. */
export function registerHistoryDocuments(sidecar: Sidecar): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => sidecar.ask("input", JSON.parse(uri.query) as InputParams),
  });
}

export async function openInput(input: InputParams, options: vscode.TextDocumentShowOptions): Promise<void> {
  const uri = vscode.Uri.from({ scheme: SCHEME, path: "/Prompt from history.txt", query: JSON.stringify(input) });
  await vscode.window.showTextDocument(uri, options);
}
