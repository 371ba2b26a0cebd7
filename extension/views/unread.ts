import * as vscode from "vscode";
import type { SurroundingsWatcher } from "./surroundings";

const UNREAD = "unread";
const MOST_SESSIONS = 200;

/** The sessions that finished while the user was elsewhere, until they are looked at. */
export class Unread implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly lookedAt = new Map<string, number>();
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly storage: vscode.Memento,
    surroundings: SurroundingsWatcher,
  ) {
    this.listener = surroundings.onDidSeeEnd((session) => this.remove(session));
  }

  has(session: string): boolean {
    return this.sessions.includes(session);
  }

  /** True if it is now unread. */
  addUnlessSeenSince(session: string, time: number): boolean {
    if ((this.lookedAt.get(session) ?? 0) >= time) return false;
    if (!this.has(session)) this.store([...this.sessions, session].slice(-MOST_SESSIONS));
    return true;
  }

  remove(session: string): void {
    this.lookedAt.set(session, Date.now());
    if (this.has(session)) this.store(this.sessions.filter((id) => id !== session));
  }

  dispose(): void {
    this.listener.dispose();
  }

  private get sessions(): string[] {
    return this.storage.get(UNREAD, []);
  }

  private store(sessions: string[]): void {
    void this.storage.update(UNREAD, sessions);
    this.changed.fire();
  }
}
