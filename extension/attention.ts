import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { Focus } from "./focus";
import { reportFailure } from "./notices";
import type { Expiring, Finished, SessionInfo, Wait } from "./shared/protocol";
import { counted, cut, inert, joined, status } from "./shared/words";
import type { Sidecar } from "./sidecar/sidecar";
import type { Sidebar } from "./views/sidebar";
import type { Unread } from "./views/unread";

/** Someone who sees the question has mostly answered it by then. */
const UNANSWERED_MS = 8000;
const LOOK_AGAIN_MS = 1000;
/** For the page to say that it has shown the end of the turn. */
const SEEN_WITHIN_MS = 500;
const TOLD_OF_EXPIRY = "toldOfExpiry";

/** Says that a session waits or has finished: in the status bar, and with one notification. */
export class Attention implements vscode.Disposable {
  private waiting: SessionInfo[] = [];
  private readonly item = vscode.window.createStatusBarItem("sessionOutline.waiting", vscode.StatusBarAlignment.Left);
  private readonly listeners: vscode.Disposable;

  constructor(
    sidecar: Sidecar,
    private readonly sidebar: Sidebar,
    private readonly focus: Focus,
    private readonly unread: Unread,
    private readonly globalState: vscode.Memento,
  ) {
    this.item.name = "Waiting Agent Sessions";
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
    this.listeners = vscode.Disposable.from(
      this.item,
      sidecar.on("attention", ({ waiting }) => this.draw(waiting)),
      sidecar.on("wait", (wait) => void reportFailure(() => this.tellOfWait(wait))),
      sidecar.on("finished", (finished) => void reportFailure(() => this.tellOfEnd(finished))),
      sidecar.on("expiring", (expiring) => void reportFailure(() => this.tellOfExpiry(expiring))),
      sidecar.onHealth(({ state }) => state === "failed" && this.draw([])),
      focus.onDidLookAt((session) => unread.remove(session)),
    );
  }

  dispose(): void {
    this.waiting = [];
    this.listeners.dispose();
  }

  private draw(waiting: SessionInfo[]): void {
    this.waiting = waiting;
    const [longest] = waiting;
    if (!longest) return this.item.hide();
    const who = waiting.length > 1 ? `${counted(waiting.length, "session")} waiting` : "Waiting";
    const what = joined(cut(longest.title, 30), cut(longest.waitingFor ?? "", 40));
    this.item.text = `$(bell-dot) ${who}: ${inert(what)}`;
    this.item.tooltip = waiting.map((session) => inert(`${session.title}: ${status(session)}`)).join("\n");
    this.item.command = { title: "Go to Session", command: "sessionOutline.goToSession", arguments: [longest.id] };
    this.item.show();
  }

  /** At once if the user is elsewhere, or else when they leave it unanswered. */
  private async tellOfWait(wait: Wait): Promise<void> {
    if (!isOn("notifyWhenWaiting")) return;
    const began = Date.now();
    let session: SessionInfo | undefined = wait.session;
    while (session) {
      const sight = await this.focus.sightOf(wait);
      if (sight === "not" || (sight === "probably" && Date.now() - began > UNANSWERED_MS)) {
        return this.offerWayTo(
          session,
          `${session.agent} is waiting in “${session.title}”: ${session.waitingFor ?? ""}`,
        );
      }
      await delay(LOOK_AGAIN_MS);
      session = this.waiting.find(({ id, since }) => id === wait.session.id && since === wait.session.since);
    }
  }

  private async tellOfEnd(finished: Finished): Promise<void> {
    const { session, at, long } = finished;
    if ((await this.focus.sightOf(finished)) !== "not") return this.unread.remove(session.id);
    await delay(SEEN_WITHIN_MS);
    if (!this.unread.addUnlessSeenSince(session.id, at)) return;
    if (long && isOn("notifyWhenFinished")) {
      await this.offerWayTo(session, `${session.agent} has finished in “${session.title}”`);
    }
  }

  private async offerWayTo({ id }: SessionInfo, message: string): Promise<void> {
    const choice = await vscode.window.showInformationMessage(inert(message), "Go to Session", "Show Outline");
    if (choice === "Go to Session") await vscode.commands.executeCommand("sessionOutline.goToSession", id);
    else if (choice) await this.sidebar.follow(id);
  }

  private async tellOfExpiry({ count, advice }: Expiring): Promise<void> {
    if (this.globalState.get(TOLD_OF_EXPIRY)) return;
    await this.globalState.update(TOLD_OF_EXPIRY, true);
    const message = `${counted(count, "session")} of this workspace will be deleted within a week. ${advice}`;
    if (await vscode.window.showWarningMessage(inert(message), "Show Sessions")) {
      await vscode.commands.executeCommand("sessionOutline.sessions.focus");
    }
  }
}

function isOn(setting: string): boolean {
  return vscode.workspace.getConfiguration("sessionOutline").get(setting) !== false;
}
