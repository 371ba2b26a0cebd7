import * as vscode from "vscode";
import type { FileParams, MentionParams, PartParams } from "../shared/protocol";
import type { Sidecar } from "../sidecar/sidecar";
import { inert } from "../shared/words";

const SCHEME = "session-outline";

type Address = { part: PartParams } | { file: FileParams; side: "before" | "after" } | { diagnosis: true };

/** Read-only editors for what is in a transcript. An address holds only ids, so no text reaches VS Code's storage. */
export class Documents implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);

  constructor(private readonly sidecar: Sidecar) {}

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const address = JSON.parse(uri.query) as Address;
    if ("part" in address) return this.sidecar.ask("text", address.part);
    if ("file" in address) return (await this.sidecar.ask("diff", address.file))[address.side];
    return this.sidecar.ask("diagnose", {});
  }

  async openText(part: PartParams, number: number): Promise<void> {
    const name = `Prompt ${String(number)} ${part.part}.${part.part === "commit" ? "diff" : "txt"}`;
    await vscode.window.showTextDocument(this.uri(name, { part }));
  }

  async openDiff(file: FileParams, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
    const { number, name, whole } = await this.sidecar.ask("diff", file);
    const title = `${inert(name)} (prompt ${String(number)}${whole ? "" : ", changed parts"})`;
    const sides = (["before", "after"] as const).map((side) => this.uri(name, { file, side }));
    await vscode.commands.executeCommand("vscode.diff", ...sides, title, options);
  }

  async openFile(file: FileParams | MentionParams): Promise<void> {
    const { path, line } = await ("mention" in file
      ? this.sidecar.ask("mention", file)
      : this.sidecar.ask("file", file));
    const selection = line ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
    await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path), { selection });
  }

  async openDiagnosis(): Promise<void> {
    const progress = { location: vscode.ProgressLocation.Window, title: "Checking every line of every session" };
    const uri = this.uri("Session Outline diagnosis.txt", { diagnosis: true });
    await vscode.window.withProgress(progress, () => vscode.window.showTextDocument(uri));
  }

  dispose(): void {
    this.registration.dispose();
  }

  private uri(name: string, address: Address): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: JSON.stringify(address) });
    // VS Code keeps a document for a while after its editor closes, and the turn may have gone on since.
    if (vscode.workspace.textDocuments.some((open) => open.uri.toString() === uri.toString())) this.changed.fire(uri);
    return uri;
  }
}
