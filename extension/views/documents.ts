import * as vscode from "vscode";
import type { Diff, FileParams, MentionParams, PartParams, UsageParams } from "../shared/protocol";
import type { Sidecar } from "../sidecar/sidecar";
import { textOf } from "../sidecar/text";
import { reportFailure } from "../notices";
import { inert, promptName } from "../shared/words";
import { showsCost } from "./surroundings";

const SCHEME = "session-outline";
/** For so long after a diff is opened, its two sides come from one request. */
const DIFF_KEPT_MS = 2000;

type Address =
  | { part: PartParams }
  | { file: FileParams; side: "before" | "after" }
  | { usage: Omit<UsageParams, "money"> }
  | { diagnosis: true };

/** Read-only editors for what is in a transcript. An address holds only ids, so no text reaches VS Code's storage. */
export class Documents implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);

  private readonly diffs = new Map<string, Promise<Diff>>();

  constructor(private readonly sidecar: Sidecar) {}

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const address = JSON.parse(uri.query) as Address;
    if ("part" in address) return textOf(this.sidecar, address.part);
    if ("file" in address) return (await this.diff(address.file))[address.side];
    if ("usage" in address) return this.sidecar.ask("usage", { ...address.usage, money: showsCost() });
    return this.sidecar.ask("diagnose", {});
  }

  async openText(part: PartParams, number?: number): Promise<void> {
    const name = `${promptName(number)} ${part.part}.${part.part === "commit" ? "diff" : "txt"}`;
    await vscode.window.showTextDocument(this.uri(name, { part }));
  }

  async openDiff(file: FileParams, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
    this.diffs.clear();
    const { number, name, whole, numbered, notes, hidesChange } = await this.diff(file);
    const extent = numbered ? "known lines" : "known parts, not numbered";
    const remarks = [
      ...(number === undefined ? [] : [`prompt ${String(number)}`]),
      ...(whole ? [] : [extent]),
      ...notes,
    ];
    const title = `${inert(name)} (${remarks.join(", ")})`;
    await vscode.commands.executeCommand("vscode.diff", ...this.sides(name, file), title, options);
    if (hidesChange) offerToReveal([name], () => this.openDiff({ ...file, reveal: true }, options));
  }

  /** The addresses of a file before and after its change. `label` is shown as their path. */
  sides(label: string, file: FileParams): [vscode.Uri, vscode.Uri] {
    return [this.uri(label, { file, side: "before" }), this.uri(label, { file, side: "after" })];
  }

  /** Where the file is today, of which an address is one side. */
  async fileOf(uri: vscode.Uri): Promise<string | undefined> {
    const address = uri.scheme === SCHEME ? (JSON.parse(uri.query) as Address) : undefined;
    return address && "file" in address ? (await this.sidecar.ask("file", address.file)).path : undefined;
  }

  async openFile(file: FileParams | MentionParams): Promise<void> {
    const { path, line } = await ("mention" in file
      ? this.sidecar.ask("mention", file)
      : this.sidecar.ask("file", file));
    const selection = line ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
    await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path), { selection });
  }

  async openUsage(title: string, { since, all }: Omit<UsageParams, "money">): Promise<void> {
    const progress = { location: vscode.ProgressLocation.Window, title: "Adding up tokens" };
    const uri = this.uri(`${title}.txt`, { usage: { since, all } });
    await vscode.window.withProgress(progress, () => vscode.window.showTextDocument(uri));
  }

  async openDiagnosis(): Promise<void> {
    const progress = { location: vscode.ProgressLocation.Window, title: "Checking every line of every session" };
    const uri = this.uri("Session Outline diagnosis.txt", { diagnosis: true });
    await vscode.window.withProgress(progress, () => vscode.window.showTextDocument(uri));
  }

  dispose(): void {
    this.registration.dispose();
  }

  private diff(file: FileParams): Promise<Diff> {
    const key = JSON.stringify(file);
    const known = this.diffs.get(key);
    if (known) return known;
    const asked = this.sidecar.ask("diff", file);
    this.diffs.set(key, asked);
    setTimeout(() => this.diffs.delete(key), DIFF_KEPT_MS);
    return asked;
  }

  private uri(name: string, address: Address): vscode.Uri {
    const uri = vscode.Uri.from({
      scheme: SCHEME,
      path: `/${name.replace(/^\/+/, "")}`,
      query: JSON.stringify(address),
    });
    // VS Code keeps a document for a while after its editor closes, and the turn may have gone on since.
    if (vscode.workspace.textDocuments.some((open) => open.uri.toString() === uri.toString())) this.changed.fire(uri);
    return uri;
  }
}

export function offerToReveal(names: string[], reveal: () => Promise<void>): void {
  const message = inert(`Masking hides part of the change to ${names.join(", ")}.`);
  void vscode.window.showInformationMessage(message, "Reveal").then((chosen) => chosen && reportFailure(reveal));
}
