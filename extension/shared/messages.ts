// What the shell and the page say to each other.
import type { Change, OfFile, OfPart, Requests } from "./protocol";

/** The requests that the page may make. None of them takes a path, or writes. */
export const PAGE_REQUESTS = [
  "filter",
  "marks",
  "fileCounts",
  "body",
  "work",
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
] as const;
export type PageCommand = (typeof PAGE_COMMANDS)[number];

export type ToShell =
  | { type: "ready" | "snapshot" }
  | { type: "ask"; id: number; method: PageRequest; params: Requests[PageRequest][0] }
  | { type: "copy" | "openText"; part: OfPart }
  | { type: "openDiff" | "openFile"; file: OfFile }
  | { type: "command"; name: PageCommand; session?: string; turn?: number }
  | { type: "pin"; session: string }
  | { type: "reading"; reading: boolean; query: string };

export interface Target {
  session: string;
  turn: number;
  query: string;
  tools: boolean;
}

export type ToPage =
  | { type: "change"; change: Change }
  | { type: "reply"; id: number; result?: unknown; error?: string }
  | { type: "down"; reason: string | null }
  | { type: "query"; query: string }
  | { type: "reveal"; target: Target }
  | { type: "filter" | "latest" | "collapse" };
