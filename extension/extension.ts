import * as vscode from "vscode";
import { Attention } from "./attention";
import { Documents } from "./views/documents";
import { copyBrief, copyBriefOfPeriod } from "./commands/brief";
import { showUsage } from "./commands/usage";
import { exportSession } from "./commands/exporting";
import { Focus } from "./focus";
import { reportFailure } from "./notices";
import { copyText, type Shell } from "./views/page";
import { Readers } from "./views/readers";
import { SurroundingsWatcher } from "./views/surroundings";
import { subjectOf } from "./commands/subject";
import { Routes } from "./commands/routes";
import { openSettings } from "./commands/settings";
import { Terminals } from "./terminals";
import { registerHistoryDocuments } from "./views/history";
import { SessionsView } from "./views/sessions";
import { Unread } from "./views/unread";
import { registerBlameHover, whichPromptWrote } from "./commands/blame";
import { showFileHistory } from "./commands/fileHistory";
import { reviewChanges } from "./commands/review";
import type { FileParams } from "./shared/protocol";
import { copyPrompt, insertPrompt, showHit } from "./commands/hitActions";
import { SearchPick } from "./commands/searchPick";
import type { Hit } from "./views/hits";
import { type ResultNode, Results } from "./views/results";
import { switchSession } from "./commands/sessionPick";
import type { Target, TurnName } from "./shared/messages";
import { Sidebar } from "./views/sidebar";
import { Sidecar } from "./sidecar/sidecar";

let running: Sidecar | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Claude Session Outline", { log: true });
  const sidecar = (running = new Sidecar(context, log));
  const documents = new Documents(sidecar);
  const surroundings = new SurroundingsWatcher(context.workspaceState);
  const shell: Shell = { root: context.extensionUri, sidecar, documents, surroundings };
  const readers = new Readers(shell);
  const sidebar = new Sidebar(shell, readers);
  const terminals = new Terminals(sidecar, context.workspaceState);
  const focus = new Focus(sidecar, terminals);
  const unread = new Unread(context.workspaceState, surroundings);
  const sessions = new SessionsView(sidecar, unread);
  const routes = new Routes(sidecar, sidebar, terminals);
  const results = new Results();
  const searchPick = new SearchPick(sidecar, sidebar, results);

  const withHit = (act: (hit: Hit) => unknown) => (node: unknown) => {
    const hit = (node as ResultNode | undefined)?.hit;
    return hit && act(hit);
  };
  const showResult = (hit?: Hit) => hit && showHit(sidebar, hit, { inBackground: true });
  const about =
    (act: (session: string, turn?: TurnName) => unknown) =>
    (...given: unknown[]): unknown => {
      const { session, turn } = subjectOf(given, sidebar, readers);
      return act(session, turn);
    };

  const commands: Record<string, (...given: unknown[]) => unknown> = {
    show: () => sidebar.show(),
    switchSession: () => switchSession(sidecar, sidebar),
    followLatest: () => sidecar.pin(null),
    search: () => searchPick.show(),
    changeSearch: () => searchPick.showKept(),
    showHit: withHit(showResult),
    nextHit: () => results.step(1).then(showResult),
    previousHit: () => results.step(-1).then(showResult),
    clearResults: () => results.clear(),
    copyFoundPrompt: withHit((hit) => copyPrompt(sidecar, hit)),
    insertFoundPrompt: withHit((hit) => insertPrompt(sidecar, hit)),
    searchFile: (file) => showFileHistory(shell, sidebar, file),
    reviewChanges: about((session, turn) => reviewChanges(shell, session, turn).then(() => unread.remove(session))),
    whichPrompt: () => whichPromptWrote(sidecar, sidebar),
    showTurn: (target) => sidebar.reveal((target as Target).session, target as Target),
    showDiff: (file) => documents.openDiff(file as FileParams),
    filter: () => sidebar.show({ type: "filter" }),
    jumpToLatest: () => sidebar.show({ type: "latest" }),
    collapseAll: () => sidebar.show({ type: "collapse" }),
    // The active tab's own turn is open already, so from there it means the whole session.
    openInEditor: about((session, turn) => readers.show(session, turn === readers.active?.only ? undefined : turn)),
    export: about((session, turn) => exportSession(sidecar, session, turn)),
    copyBrief: about((session) => copyBrief(sidecar, { session })),
    copyRecentBrief: () => copyBriefOfPeriod(sidecar),
    showUsage: () => showUsage(documents),
    exportTurn: about((session, turn) => exportSession(sidecar, session, turn)),
    copyPrompt: about((session, turn) => turn && copyText(sidecar, { session, turn: turn.key, part: "prompt" })),
    copyAnswer: about((session, turn) => turn && copyText(sidecar, { session, turn: turn.key, part: "answer" })),
    goToSession: about((session) => routes.goTo(session).then(() => unread.remove(session))),
    resume: about((session) => routes.resume(session).then(() => unread.remove(session))),
    showSession: about((session) =>
      sidebar.follow(session, { preserveFocus: true }).then(() => unread.remove(session)),
    ),
    showMore: (group) => sessions.showMore(String(group)),
    listAllProjects: () => sessions.setAllProjects(true),
    listWorkspace: () => sessions.setAllProjects(false),
    diagnose: () => documents.openDiagnosis(),
    showLogs: () => log.show(),
    restart: () => sidecar.restart(),
    openSettings: (setting) => openSettings(sidecar, setting),
  };

  // The sidebar's own menu means the sidebar's session, whichever tab is active.
  for (const name of ["export", "copyBrief", "reviewChanges", "goToSession", "resume", "openInEditor"]) {
    commands[`${name}.sidebar`] = () => commands[name]?.(sidebar.session());
  }

  context.subscriptions.push(
    log,
    documents,
    surroundings,
    readers,
    sidebar,
    focus,
    terminals,
    unread,
    sessions,
    results,
    new Attention(sidecar, sidebar, focus, unread, context.globalState),
    registerHistoryDocuments(sidecar),
  );
  context.subscriptions.push(registerBlameHover(sidecar));
  for (const [name, run] of Object.entries(commands)) {
    const guarded = (...given: unknown[]) => reportFailure(() => run(...given));
    context.subscriptions.push(vscode.commands.registerCommand(`sessionOutline.${name}`, guarded));
  }
  void sidecar.restart();
  if (context.extensionMode === vscode.ExtensionMode.Development) void sidebar.show();
}

export function deactivate(): Promise<void> | undefined {
  return running?.dispose();
}
