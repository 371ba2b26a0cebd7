import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { reportFailure } from "../notices";
import type { Preview, SessionInfo, SessionList } from "../shared/protocol";
import type { Sidebar } from "../views/sidebar";
import type { Sidecar } from "../sidecar/sidecar";
import { ago, counted, cut, dateAndClock, inert, joined, PICKED_TITLE, size, status } from "../shared/words";

interface Item extends vscode.QuickPickItem {
  session?: SessionInfo;
}

/** The least time between two drawings of the list while sessions change. */
const REDRAW_MS = 1000;
/** Longer than the pause between two presses of someone who is moving through the list. */
const STILL_MS = 800;
/** A held key moves on before a session is read for its preview. */
const SETTLE_MS = 60;
/** A detail is one line, so what has more after it is cut to this. */
const CROWDED = 36;
const ICONS = { working: "pulse", waiting: "bell-dot", idle: "circle-filled", ended: "history", unknown: "history" };
const GO_TO = { iconPath: new vscode.ThemeIcon("terminal"), tooltip: "Go to Session" };
const RESUME = { iconPath: new vscode.ThemeIcon("debug-continue"), tooltip: "Resume in Terminal" };

/**
 * VS Code moves the highlight whenever the items are set, and a key that is pressed at that moment is lost.
 * So once they are there, they are set again only while the user has been still for a while.
 */
export async function switchSession(sidecar: Sidecar, sidebar: Sidebar): Promise<void> {
  const pick = vscode.window.createQuickPick<Item>();
  pick.title = "Switch Session";
  pick.matchOnDescription = true;
  pick.keepScrollPosition = true;
  pick.busy = true;
  pick.placeholder = "Choose a session to pin it";
  const previews = new Map<string, Preview>();
  let list: SessionList = { sessions: [], troubles: [] };
  let drawing: NodeJS.Timeout | undefined;
  const hidden = new vscode.CancellationTokenSource();
  const isOpen = () => !hidden.token.isCancellationRequested;
  const highlighted = () => pick.activeItems[0]?.session?.id;

  const draw = () => {
    drawing = undefined;
    const session = highlighted();
    const items = itemsOf(list.sessions, sidebar.shown, session, previews.get(session ?? ""));
    items.push(...list.troubles.map((trouble) => ({ label: "$(warning)", detail: inert(trouble), alwaysShow: true })));
    if (!list.sessions.length) pick.placeholder = "This workspace has no sessions yet";
    if (!isOpen() || JSON.stringify(items) === JSON.stringify(pick.items)) return;
    const active = items.find((item) => item.session && item.session.id === session);
    pick.items = items;
    if (active) pick.activeItems = [active];
  };
  const drawWhenStill = () => {
    clearTimeout(drawing);
    drawing = setTimeout(draw, STILL_MS);
  };
  const showPreview = async (session: string) => {
    await delay(SETTLE_MS);
    if (highlighted() !== session) return;
    const preview = await sidecar.ask("preview", { session }, hidden.token);
    previews.set(session, preview);
    if (highlighted() !== session) return;
    pick.title = figures(preview);
    drawing ??= setTimeout(draw, STILL_MS);
  };
  const load = async (exact: boolean) => {
    list = await sidecar.ask("sessions", { exact }, hidden.token);
  };
  const firstList = load(false).then(draw);

  pick.onDidChangeValue(drawWhenStill);
  pick.onDidChangeActive(([item]) => {
    drawWhenStill();
    if (item?.session) showPreview(item.session.id).catch(() => undefined);
  });
  const accept = async () => {
    const [chosen, filter] = [pick.selectedItems[0]?.session, pick.value];
    // Enter can come before the list does, or before the titles that lie far inside their files.
    const session = chosen ?? firstMatch((await sidecar.ask("sessions", { exact: true })).sessions, filter);
    if (!session) return;
    pick.hide();
    await sidecar.pin(session.id);
    await sidebar.show();
  };
  pick.onDidAccept(() => reportFailure(accept));
  pick.onDidTriggerItemButton(({ item, button }) => {
    pick.hide();
    const command = button.tooltip === GO_TO.tooltip ? "goToSession" : "resume";
    void vscode.commands.executeCommand(`sessionOutline.${command}`, item.session?.id);
  });
  pick.onDidHide(() => {
    hidden.cancel();
    clearTimeout(drawing);
    pick.dispose();
  });
  pick.show();

  try {
    await firstList;
    while (isOpen()) {
      const changed = nextChange(sidecar, hidden.token);
      await load(true);
      pick.busy = false;
      drawing ??= setTimeout(draw, STILL_MS);
      await Promise.all([changed, delay(REDRAW_MS)]);
    }
  } catch (error) {
    if (!isOpen()) return;
    pick.hide();
    throw error;
  }
}

function firstMatch(sessions: SessionInfo[], filter: string): SessionInfo | undefined {
  const words = filter.toLowerCase().split(/\s+/);
  return sessions.find(({ title, longTitle, branch, place, agent }) => {
    const text = joined(longTitle ?? title, branch, place, agent).toLowerCase();
    return words.every((word) => text.includes(word));
  });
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
    const previewed = session.id === highlighted && preview && ends(preview);
    const about = joined(
      ago(session.lastActive),
      status(session),
      session.branch,
      session.place,
      session.agent,
      session.scripted && "scripted",
      session.id === shown && "on show",
      // Mostly out of sight, but the filter finds its words.
      session.title.length > PICKED_TITLE && (session.longTitle ?? session.title),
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
