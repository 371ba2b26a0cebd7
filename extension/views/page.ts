import { randomBytes } from "node:crypto";
import * as vscode from "vscode";
import type { Documents } from "./documents";
import type { SurroundingsWatcher } from "./surroundings";
import { pageHtml } from "./html";
import {
  PAGE_COMMANDS,
  PAGE_REQUESTS,
  type Target,
  type TextPart,
  type ToPage,
  type ToShell,
  type TurnName,
} from "../shared/messages";
import { messageOf, reportFailure } from "../notices";
import type { OpenView } from "../shared/protocol";
import type { Sidecar } from "../sidecar/sidecar";
import { textOf } from "../sidecar/text";

export interface Shell {
  root: vscode.Uri;
  sidecar: Sidecar;
  documents: Documents;
  surroundings: SurroundingsWatcher;
}

/** Connects one webview to the sidecar. A hidden webview's page is destroyed, and says `ready` when it is back. */
export class Page implements vscode.Disposable {
  private readonly chosen = new vscode.EventEmitter<Target>();
  /** The user chose a row whose session is also open in an editor tab. */
  readonly onChosen = this.chosen.event;
  private ready = false;
  private held: ToPage[] = [];
  private reading = false;
  /** The filter is kept here, in memory, because a page's saved state is written to disk. */
  private query = "";
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly shell: Shell,
    private readonly webview: vscode.Webview,
    private readonly view: OpenView,
    only?: TurnName,
  ) {
    const folder = vscode.Uri.joinPath(shell.root, "out", "page");
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    const [base, nonce] = [webview.asWebviewUri(folder).toString(), randomBytes(16).toString("hex")];
    webview.html = pageHtml({ base, nonce, source: webview.cspSource, reader: view.session !== undefined, only });
    this.listeners = [
      webview.onDidReceiveMessage((message: ToShell) => reportFailure(() => this.receive(message))),
      shell.surroundings.onDidChange(() => this.tellSurroundings()),
      shell.sidecar.onHealth(() => this.connect()),
      shell.sidecar.on("change", (update) => {
        if (update.view === view.view && this.ready) this.post({ type: "change", update });
      }),
    ];
  }

  post(message: ToPage): void {
    if (this.ready) void this.webview.postMessage(message);
    else this.held.push(message);
  }

  hidden(): void {
    this.ready = this.reading = false;
    this.shell.sidecar.tell("closeView", this.view);
  }

  dispose(): void {
    this.hidden();
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private connect(): void {
    const { sidecar } = this.shell;
    if (!this.ready) return;
    if (sidecar.health.state === "running") {
      sidecar.tell("openView", this.view);
      this.tellReading();
    } else this.post({ type: "health", health: sidecar.health });
  }

  private tellSurroundings(): void {
    if (this.ready) this.post({ type: "surroundings", surroundings: this.shell.surroundings.now });
  }

  private tellReading(): void {
    if (this.view.session === undefined) this.shell.sidecar.tell("reading", { reading: this.reading });
  }

  private async receive(message: ToShell): Promise<unknown> {
    const { sidecar, documents } = this.shell;
    switch (message.type) {
      case "ready":
        this.ready = true;
        this.tellSurroundings();
        for (const held of [{ type: "query", query: this.query } as const, ...this.held.splice(0)]) this.post(held);
        return this.connect();
      case "snapshot":
        return this.connect();
      case "ask":
        return this.answer(message);
      case "copy":
        return copyText(sidecar, message.part);
      case "openText":
        return documents.openText(message.part, message.number);
      case "openDiff":
        return documents.openDiff(message.file);
      case "openFile":
        return documents.openFile(message.file);
      case "chose":
        return this.chosen.fire(message.target);
      case "seen":
        return this.shell.surroundings.noteSeen(message.session, message.seen);
      case "pin":
        return sidecar.pin(message.session);
      case "reading":
        this.query = message.query;
        if (message.reading === this.reading) return;
        this.reading = message.reading;
        return this.tellReading();
      case "command":
        if (!PAGE_COMMANDS.includes(message.name)) return;
        return vscode.commands.executeCommand(`sessionOutline.${message.name}`, message.session, message.turn);
    }
  }

  private async answer({ id, method, params }: ToShell & { type: "ask" }): Promise<void> {
    if (!PAGE_REQUESTS.includes(method)) return;
    const reply = await this.shell.sidecar.ask(method, params).then(
      (result) => ({ result }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    if (this.ready) this.post({ type: "reply", id, ...reply });
  }
}

/** Copies the exact text, with nothing masked. */
export async function copyText(sidecar: Sidecar, part: TextPart): Promise<void> {
  const exact = { ...part, reveal: true };
  const text = await ("compaction" in exact ? sidecar.ask("summaryText", exact) : textOf(sidecar, exact));
  await vscode.env.clipboard.writeText(text);
}
