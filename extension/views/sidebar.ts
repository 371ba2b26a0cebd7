import * as vscode from "vscode";
import type { Target, ToPage } from "../shared/messages";
import { Page, type Shell } from "./page";
import type { Readers } from "./readers";

const VIEW = "sessionOutline.outline";
const FEED = "sidebar";

export class Sidebar implements vscode.WebviewViewProvider, vscode.Disposable {
  /** The id of the session that the sidebar has, or would have if it were open. */
  shown: string | null = null;
  private page: Page | undefined;
  private held: ToPage[] = [];
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly shell: Shell,
    private readonly readers: Readers,
  ) {
    this.listeners = [
      vscode.window.registerWebviewViewProvider(VIEW, this),
      shell.sidecar.on("attention", ({ shown }) => (this.shown = shown)),
    ];
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const page = (this.page = new Page(this.shell, view.webview, { view: FEED }));
    page.onChosen((target) => this.readers.goTo(target));
    for (const message of this.held.splice(0)) page.post(message);
    view.onDidChangeVisibility(() => {
      if (!view.visible) page.hidden();
    });
    view.onDidDispose(() => {
      page.dispose();
      if (this.page === page) this.page = undefined;
    });
  }

  session(): string {
    if (this.shown === null) throw new Error("this workspace has no session yet");
    return this.shown;
  }

  async show(message?: ToPage): Promise<void> {
    const preserveFocus = message?.type === "reveal" && message.target.inBackground;
    await vscode.commands.executeCommand(`${VIEW}.focus`, { preserveFocus });
    if (message && this.page) this.page.post(message);
    else if (message) this.held.push(message);
  }

  /** Show a session, pinning it unless it is on show already, and perhaps a turn in it. */
  async reveal(session: string, target?: Target): Promise<void> {
    if (session !== this.shown) await this.shell.sidecar.pin(session);
    await this.show(target && { type: "reveal", target });
  }

  /** Show a session, and go on following if the sidebar was. */
  async follow(session: string, { preserveFocus = false } = {}): Promise<void> {
    await this.shell.sidecar.show(session);
    await vscode.commands.executeCommand(`${VIEW}.focus`, { preserveFocus });
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }
}
