// What the shell and the page say to each other.
import type { CompactionParams, FileParams, MentionParams, PartParams, Requests, RowsUpdate } from "./protocol";

/** The requests that the page may make. None of them takes a path, or writes. */
export const PAGE_REQUESTS = [
  "filter",
  "marks",
  "fileCount",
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
  number: number;
}

export type ToShell =
  | { type: "ready" | "snapshot" }
  | { type: "ask"; id: number; method: PageRequest; params: Requests[PageRequest][0] }
  | { type: "copy"; part: TextPart }
  | { type: "openText"; part: PartParams; number: number }
  | { type: "openDiff"; file: FileParams }
  | { type: "openFile"; file: FileParams | MentionParams }
  | { type: "command"; name: PageCommand; session?: string; turn?: TurnName }
  | { type: "pin"; session: string }
  | { type: "reading"; reading: boolean; query: string };

export interface Target {
  session: string;
  /** A turn's key. */
  turn: string;
  query: string;
  tools: boolean;
}

export type ToPage =
  | { type: "change"; update: RowsUpdate }
  | { type: "reply"; id: number; result?: unknown; error?: string }
  | { type: "health"; health: Health }
  | { type: "query"; query: string }
  | { type: "reveal"; target: Target }
  | { type: "filter" | "latest" | "collapse" };
