// What the shell and the page say to each other.
import type {
  CompactionParams,
  FileParams,
  MentionParams,
  PartParams,
  PlaceInfo,
  Requests,
  RowsUpdate,
} from "./protocol";

/** The requests that the page may make. None of them takes a path, or writes. */
export const PAGE_REQUESTS = [
  "filter",
  "marks",
  "details",
  "turn",
  "steps",
  "call",
  "images",
  "summary",
] as const satisfies (keyof Requests)[];
export type PageRequest = (typeof PAGE_REQUESTS)[number];

export const PAGE_COMMANDS = [
  "switchSession",
  "followLatest",
  "search",
  "openInEditor",
  "export",
  "reviewChanges",
  "goToSession",
  "diagnose",
  "showLogs",
  "restart",
  "openSettings",
  "installPython",
] as const;
export type PageCommand = (typeof PAGE_COMMANDS)[number];

/** Ends the reason for which the sidecar is down, where the machine lacks a Python. */
export const INSTALL_PYTHON = "Install it, or give its path in the setting sessionOutline.pythonPath.";

/** What is offered beside the reason for which the sidecar is down: each command's label. */
export function remediesFor(reason: string): Partial<Record<PageCommand, string>> {
  const always = { restart: "Try Again", openSettings: "Open Settings", showLogs: "Show Logs" };
  return reason.endsWith(INSTALL_PYTHON) ? { installPython: "Install Python", ...always } : always;
}

export type Health = { state: "starting" | "running" } | { state: "failed"; reason: string };

/** A text of a turn, or the summary of a compaction. */
export type TextPart = PartParams | CompactionParams;

/** The sidecar knows a turn by its key, and the user by its number. */
export interface TurnName {
  key: string;
  /** Unknown while the earlier turns of a large session are being read. */
  number?: number;
}

export type ToShell =
  | { type: "ready" | "snapshot" }
  | { type: "ask"; id: number; method: PageRequest; params: Requests[PageRequest][0] }
  | { type: "copy"; part: TextPart }
  | { type: "openText"; part: PartParams; number?: number }
  | { type: "openDiff"; file: FileParams }
  | { type: "openFile"; file: FileParams | MentionParams }
  | { type: "command"; name: PageCommand; session?: string; turn?: TurnName }
  | { type: "chose"; target: Target }
  | { type: "seen"; session: string; seen: LastSeen }
  | { type: "pin"; session: string }
  | { type: "reading"; reading: boolean; query: string };

export interface Target {
  session: string;
  /** A turn's key. */
  turn: string;
  query: string;
  /** Where a search found the query. Without it, the turn opens at the query's first match. */
  place?: PlaceInfo;
  /** The call to show, as the path of indexes that leads to it through any subagents. */
  call?: number[];
  /** The keyboard is to stay where it is. */
  inBackground?: boolean;
}

/** The last turn of a session that the user saw, and whether it had ended by then. */
export interface LastSeen {
  turn: string;
  ended: boolean;
}

/** What the page cannot see for itself. */
export interface Surroundings {
  /** The setting that keeps rows to the prompt alone. */
  compact: boolean;
  showsCost: boolean;
  /** Whether the window has the focus. */
  focused: boolean;
  /** The sessions that are open in an editor tab. */
  readers: string[];
  lastSeen: Partial<Record<string, LastSeen>>;
}

/** What VS Code is told of a row, for its context menu. It passes this on to the chosen command. */
export interface RowContext {
  webviewSection: "turn";
  preventDefaultContextMenuItems: true;
  session: string;
  turn: TurnName;
  answered: boolean;
  edited: boolean;
}

export type ToPage =
  | { type: "change"; update: RowsUpdate }
  | { type: "reply"; id: number; result?: unknown; error?: string }
  | { type: "health"; health: Health }
  | { type: "surroundings"; surroundings: Surroundings }
  | { type: "query"; query: string }
  | { type: "reveal"; target: Target }
  | { type: "filter" | "latest" | "collapse" };
