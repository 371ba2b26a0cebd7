import * as vscode from "vscode";
import type { LastSeen, Surroundings } from "../shared/messages";

const LAST_SEEN = "lastSeen";
const MOST_SESSIONS = 200;

/** Keeps what a page cannot see for itself, and how far the user has seen each session. */
export class SurroundingsWatcher implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly sawEnd = new vscode.EventEmitter<string>();
  /** The user has the end of a session's finished turn on screen. */
  readonly onDidSeeEnd = this.sawEnd.event;
  private readers: string[] = [];
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidChangeWindowState(() => this.changed.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("sessionOutline")) this.changed.fire();
    }),
  );

  constructor(private readonly storage: vscode.Memento) {}

  get now(): Surroundings {
    return {
      compact: vscode.workspace.getConfiguration("sessionOutline").get("compactRows") === true,
      showsCost: showsCost(),
      focused: vscode.window.state.focused,
      readers: this.readers,
      lastSeen: Object.fromEntries(this.lastSeen),
    };
  }

  setReaders(sessions: string[]): void {
    this.readers = sessions;
    this.changed.fire();
  }

  async noteSeen(session: string, seen: LastSeen): Promise<void> {
    if (seen.ended) this.sawEnd.fire(session);
    const others = this.lastSeen.filter(([id]) => id !== session);
    await this.storage.update(LAST_SEEN, [...others, [session, seen]].slice(-MOST_SESSIONS));
    this.changed.fire();
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** The session seen most recently is last. */
  private get lastSeen(): [string, LastSeen][] {
    return this.storage.get(LAST_SEEN, []);
  }
}

export function showsCost(): boolean {
  return vscode.workspace.getConfiguration("sessionOutline").get("showCost") !== false;
}
