import * as vscode from "vscode";
import type { Target, TurnName } from "../shared/messages";
import { cut, inert, joined } from "../shared/words";
import { Page, type Shell } from "./page";

const VIEW_TYPE = "sessionOutline.reader";
const TAB_TITLE = 40;

interface Reader {
  panel: vscode.WebviewPanel;
  page: Page;
  session: string;
  only?: TurnName;
}

/** The editor tabs that each show a session, or one turn of it, at full width. */
export class Readers implements vscode.WebviewPanelSerializer, vscode.Disposable {
  private readonly open = new Set<Reader>();
  private opened = 0;
  private readonly registration = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, this);

  constructor(private readonly shell: Shell) {}

  /** The one in the active tab. */
  get active(): Pick<Reader, "session" | "only"> | undefined {
    return [...this.open].find(({ panel }) => panel.active);
  }

  show(session: string, only?: TurnName): void {
    const known = this.find(session, only);
    if (known) known.panel.reveal();
    else this.attach(vscode.window.createWebviewPanel(VIEW_TYPE, "Session", vscode.ViewColumn.Active), session, only);
  }

  /** Take the session's tab to a turn, and leave the keyboard where it is. */
  goTo(target: Target): void {
    const reader = this.find(target.session);
    reader?.panel.reveal(undefined, true);
    reader?.page.post({ type: "reveal", target });
  }

  /** VS Code calls this for a tab that was open before the window was reloaded, with the page's saved state. */
  deserializeWebviewPanel(panel: vscode.WebviewPanel, state?: { session?: string; only?: TurnName }): Promise<void> {
    if (state?.session) this.attach(panel, state.session, state.only);
    else panel.dispose();
    return Promise.resolve();
  }

  dispose(): void {
    this.registration.dispose();
  }

  private find(session: string, only?: TurnName): Reader | undefined {
    return [...this.open].find((reader) => reader.session === session && reader.only?.key === only?.key);
  }

  private attach(panel: vscode.WebviewPanel, session: string, only?: TurnName): void {
    const view = `reader ${String(++this.opened)}`;
    panel.iconPath = vscode.Uri.joinPath(this.shell.root, "media", "assets", "icon.png");
    const reader = { panel, session, only, page: new Page(this.shell, panel.webview, { view, session }, only) };
    const titles = this.shell.sidecar.on("change", ({ view: changed, head }) => {
      if (changed !== view || !head.session) return;
      panel.title = inert(cut(joined(only?.number?.toString(), head.session.title), TAB_TITLE));
      // A session that goes on in the background does so under another id.
      if (head.session.id === reader.session) return;
      reader.session = head.session.id;
      this.tellSidebar();
    });
    panel.onDidChangeViewState(() => {
      if (!panel.visible) reader.page.hidden();
    });
    panel.onDidDispose(() => {
      titles.dispose();
      reader.page.dispose();
      this.open.delete(reader);
      this.tellSidebar();
    });
    this.open.add(reader);
    this.tellSidebar();
  }

  private tellSidebar(): void {
    this.shell.surroundings.setReaders([...this.open].filter(({ only }) => !only).map(({ session }) => session));
  }
}
