import * as vscode from "vscode";
import { watchAttention } from "./attention";
import { Documents } from "./views/documents";
import { exportSession } from "./commands/exporting";
import { Focus } from "./focus";
import { reportFailure } from "./notices";
import type { Shell } from "./views/page";
import { openReader } from "./views/reader";
import { goToSession, resumeInTerminal } from "./commands/routes";
import { searchFile, searchSessions } from "./commands/searchPick";
import { switchSession } from "./commands/sessionPick";
import type { TurnName } from "./shared/messages";
import { Sidebar } from "./views/sidebar";
import { Sidecar } from "./sidecar/sidecar";

let running: Sidecar | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Claude Session Outline", { log: true });
  const sidecar = (running = new Sidecar(context, log));
  const documents = new Documents(sidecar);
  const shell: Shell = { root: context.extensionUri, sidecar, documents };
  const sidebar = new Sidebar(shell);
  const focus = new Focus(sidecar);

  // A title-bar button passes no id, and then the command is about the session on show.
  const about =
    (act: (session: string, turn?: TurnName) => unknown) =>
    (session?: unknown, turn?: unknown): unknown =>
      act(typeof session === "string" ? session : sidebar.session(), isTurnName(turn) ? turn : undefined);

  const commands: Record<string, (...given: unknown[]) => unknown> = {
    show: () => sidebar.show(),
    switchSession: () => switchSession(sidecar, sidebar),
    followLatest: () => sidecar.pin(null),
    search: () => searchSessions(sidecar, sidebar),
    searchFile: (file) => searchFile(shell, sidebar, file),
    filter: () => sidebar.show({ type: "filter" }),
    jumpToLatest: () => sidebar.show({ type: "latest" }),
    collapseAll: () => sidebar.show({ type: "collapse" }),
    openInEditor: about((session, turn) => openReader(shell, session, turn)),
    export: about((session, turn) => exportSession(sidecar, session, turn)),
    goToSession: about((session) => goToSession(sidecar, sidebar, session)),
    resume: about((session) => resumeInTerminal(sidecar, sidebar, session)),
    diagnose: () => documents.openDiagnosis(),
    showLogs: () => log.show(),
    restart: () => sidecar.restart(),
    openSettings: () => vscode.commands.executeCommand("workbench.action.openSettings", "sessionOutline."),
  };

  context.subscriptions.push(log, documents, sidebar, focus, watchAttention(sidecar, sidebar, focus));
  for (const [name, run] of Object.entries(commands)) {
    const guarded = (...given: unknown[]) => reportFailure(() => run(...given));
    context.subscriptions.push(vscode.commands.registerCommand(`sessionOutline.${name}`, guarded));
  }
  void sidecar.restart();
  if (context.extensionMode === vscode.ExtensionMode.Development) void sidebar.show();
}

function isTurnName(given: unknown): given is TurnName {
  return typeof given === "object" && given !== null && "key" in given && "number" in given;
}

export function deactivate(): Promise<void> | undefined {
  return running?.dispose();
}
