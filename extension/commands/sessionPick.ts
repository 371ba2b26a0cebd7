import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { reportFailure } from "../notices";
import type { Preview, SessionInfo } from "../shared/protocol";
import type { Sidebar } from "../views/sidebar";
import type { Sidecar } from "../sidecar/sidecar";
import { ago, counted, cut, dateAndClock, inert, joined, PICKED_TITLE, size, status } from "../shared/words";

interface Item extends vscode.QuickPickItem {
  session?: SessionInfo;
}

/** The least time between two drawings of the list while sessions change. */
const REDRAW_MS = 1000;
/** A detail is one line, so what has more after it is cut to this. */
const CROWDED = 36;
const ICONS = { working: "pulse", waiting: "bell-dot", idle: "circle-filled", ended: "history", unknown: "history" };
const GO_TO = { iconPath: new vscode.ThemeIcon("terminal"), tooltip: "Go to Session" };
const RESUME = { iconPath: new vscode.ThemeIcon("debug-continue"), tooltip: "Resume in Terminal" };

export async function switchSession(sidecar: Sidecar, sidebar: Sidebar): Promise<void> {
  const pick = vscode.window.createQuickPick<Item>();
  Object.assign(pick, { title: "Switch Session", matchOnDescription: true, keepScrollPosition: true, busy: true });
  pick.placeholder = "Choose a session to pin it";
  const previews = new Map<string, Preview>();
  let sessions: SessionInfo[] = [];
  let troubles: string[] = [];
  let highlighted: string | undefined;
  const hidden = new vscode.CancellationTokenSource();

  const draw = () => {
    const preview = previews.get(highlighted ?? "");
    const items = itemsOf(sessions, sidebar.shown, highlighted ?? sessions[0]?.id, preview);
    items.push(...troubles.map((trouble) => ({ label: "$(warning)", detail: inert(trouble), alwaysShow: true })));
    pick.title = preview ? figures(preview) : "Switch Session";
    if (JSON.stringify(items) === JSON.stringify(pick.items)) return;
    const active = items.find((item) => item.session && item.session.id === highlighted);
    pick.items = items;
    if (active) pick.activeItems = [active];
  };

  // Setting the items moves the highlight for a moment, so only one that stays is believed.
  let settling: NodeJS.Timeout | undefined;
  pick.onDidChangeActive(() => {
    clearTimeout(settling);
    settling = setTimeout(() => {
      const session = pick.activeItems[0]?.session?.id;
      if (!session || session === highlighted) return;
      highlighted = session;
      sidecar.ask("preview", { session }, hidden.token).then(
        (preview) => {
          previews.set(session, preview);
          if (pick.activeItems[0]?.session?.id === session) draw();
        },
        () => undefined,
      );
    }, 60);
  });
  pick.onDidAccept(() => {
    const session = pick.selectedItems[0]?.session;
    pick.hide();
    if (session) void reportFailure(() => sidecar.pin(session.id).then(() => sidebar.show()));
  });
  pick.onDidTriggerItemButton(({ item, button }) => {
    pick.hide();
    const command = button.tooltip === GO_TO.tooltip ? "goToSession" : "resume";
    void vscode.commands.executeCommand(`sessionOutline.${command}`, item.session?.id);
  });
  pick.onDidHide(() => {
    hidden.cancel();
    pick.dispose();
  });
  pick.show();

  const isOpen = () => !hidden.token.isCancellationRequested;
  const load = async (exact: boolean) => {
    ({ sessions, troubles } = await sidecar.ask("sessions", { exact }, hidden.token));
    if (!sessions.length) pick.placeholder = "This workspace has no sessions yet";
  };
  try {
    await load(false);
    draw();
    while (isOpen()) {
      const changed = nextChange(sidecar, hidden.token);
      await load(true);
      const userIsMoving = (pick.activeItems[0]?.session?.id ?? highlighted) !== highlighted;
      if (pick.busy || !userIsMoving) draw();
      pick.busy = false;
      await Promise.all([changed, delay(REDRAW_MS)]);
    }
  } catch (error) {
    if (!isOpen()) return;
    pick.hide();
    throw error;
  }
}

/** Resolves when the sidecar says that its sessions have changed, or on cancellation. */
function nextChange(sidecar: Sidecar, token: vscode.CancellationToken): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      listeners.dispose();
      resolve();
    };
    const listeners = vscode.Disposable.from(sidecar.on("sessionsChanged", end), token.onCancellationRequested(end));
  });
}

function itemsOf(sessions: SessionInfo[], shown: string | null, highlighted?: string, preview?: Preview): Item[] {
  const isRunning = (session: SessionInfo) => session.status !== "ended" && session.status !== "unknown";
  return sessions.flatMap((session, index): Item[] => {
    // The line is there before the preview is, so that the rows below do not move under the pointer.
    const previewed = session.id === highlighted && (preview ? ends(preview) : "…");
    const about = joined(
      ago(session.lastActive),
      status(session),
      session.branch,
      session.place,
      session.agent,
      session.scripted && "scripted",
      session.id === shown && "on show",
    );
    const item: Item = {
      session,
      label: `$(${ICONS[session.status]}) ${inert(cut(session.title, PICKED_TITLE))}`,
      description: inert(about),
      detail:
        inert(joined(session.activity && `Now: ${cut(session.activity, previewed ? CROWDED : Infinity)}`, previewed)) ||
        undefined,
      buttons: [isRunning(session) ? GO_TO : RESUME],
    };
    const before = sessions[index - 1];
    const opensGroup = before ? isRunning(before) !== isRunning(session) : isRunning(session);
    const separator = { label: isRunning(session) ? "running" : "earlier", kind: vscode.QuickPickItemKind.Separator };
    return opensGroup ? [separator, item] : [item];
  });
}

function figures({ prompts, start, size: bytes }: Preview): string {
  return joined(
    counted(prompts, "prompt"),
    start !== null && `started ${dateAndClock(start)}`,
    bytes > 0 && size(bytes),
  );
}

function ends({ first, last }: Preview): string {
  return first === last ? `“${first}”` : `“${cut(first, CROWDED)}” → “${last}”`;
}
