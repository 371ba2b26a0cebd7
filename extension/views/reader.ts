import * as vscode from "vscode";
import { Page, type Shell } from "./page";
import type { TurnName } from "../shared/messages";
import { cut, inert, joined } from "../shared/words";

const TAB_TITLE = 40;
let opened = 0;

/** A session, or one turn of it, at full width in an editor. */
export function openReader(shell: Shell, session: string, turn?: TurnName): void {
  const view = `reader ${String(++opened)}`;
  const panel = vscode.window.createWebviewPanel("sessionOutline.reader", "Session", vscode.ViewColumn.Active);
  panel.iconPath = vscode.Uri.joinPath(shell.root, "media", "assets", "icon.png");
  const page = new Page(shell, panel.webview, { view, session }, turn?.key);
  const titles = shell.sidecar.on("change", ({ view: changed, head }) => {
    if (changed !== view || !head.session) return;
    const title = joined(turn && String(turn.number), head.session.title);
    panel.title = inert(cut(title, TAB_TITLE));
  });
  panel.onDidChangeViewState(() => {
    if (!panel.visible) page.hidden();
  });
  panel.onDidDispose(() => {
    titles.dispose();
    page.dispose();
  });
}
