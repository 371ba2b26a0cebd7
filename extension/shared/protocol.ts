// Written by `npm run protocol` from server/session_outline/rpc/protocol.py, which has the notes.

export const PREFIX = "sessionOutline/";

export interface Requests {
  ping: [Nothing, null];
  openView: [OpenView, null];
  closeView: [OpenView, null];
  pin: [Pin, null];
  reading: [Reading, null];
  sessions: [ListSessions, SessionInfo[]];
  preview: [OfSession, Preview];
  locate: [Locate, string | null];
  route: [OfSession, Route];
  diagnose: [Nothing, string];
  filter: [Filter, Filtered];
  marks: [OfTurns, string[]];
  fileCounts: [OfTurns, number[]];
  body: [OfWork, Body];
  work: [OfWork, WorkInfo];
  steps: [OfFold, Steps];
  call: [OfPart, CallInfo];
  images: [OfTurn, ImageInfo[]];
  summary: [OfTurn, string];
  text: [OfPart, string];
  diff: [OfFile, Diff];
  file: [OfFile, Location];
  search: [Search, Searched];
  export: [ExportTo, null];
}

export interface Notifications {
  change: Change;
  attention: Attention;
  wait: Wait;
  hits: Hits;
}

export interface Options {
  sources?: string[];
  locations?: Record<string, string>;
  previousPaths?: string[];
  trusted?: boolean;
  pinned?: string | null;
}

export type Nothing = Record<string, never>;

export interface SessionInfo {
  id: string;
  agent: string;
  title: string;
  lastActive: number;
  status: "working" | "waiting" | "idle" | "ended" | "unknown";
  branch?: string;
  place?: string;
  scripted?: boolean;
  waitingFor?: string;
  since?: number;
  activity?: string;
}

export interface Row {
  key: string;
  rev: number;
  text: string;
  time: number | null;
  kind?: "prompt" | "command" | "shell";
  rewound?: boolean;
  unanswered?: boolean;
  ending?: "error" | "interrupted";
  edits?: boolean;
  images?: number;
}

export interface Empty {
  folders: string[];
  looked: string[];
  troubles: string[];
}

export interface Origin {
  id: string;
  title: string;
}

export interface Head {
  session?: SessionInfo;
  branches?: string[];
  pullRequest?: string;
  forkedFrom?: Origin;
  compactions?: number[];
  skipped?: number;
  pinned?: boolean;
  other?: SessionInfo;
  trouble?: string;
  empty?: Empty;
  progress?: number;
}

export interface Change {
  view: string;
  number: number;
  head: Head;
  start: number;
  rows: Row[];
}

export interface OpenView {
  view: string;
  session?: string;
}

export interface Pin {
  session: string | null;
}

export interface Reading {
  reading: boolean;
}

export interface OfSession {
  session: string;
}

export interface OfTurn {
  session: string;
  turn: number;
  query?: string;
  reveal?: boolean;
}

export interface PromptPart {
  html: string;
  pastedLines: number;
  matched: boolean;
}

export interface Step {
  index: number;
  kind: "text" | "thinking" | "output" | "error" | "interrupted" | "nudge" | "call";
  matched: boolean;
  html?: string;
  name?: string;
  outcome?: "pending" | "ok" | "failed" | "refused" | "interrupted" | "unrecorded";
  subagent?: boolean;
  cut?: boolean;
}

export interface Fold {
  size: number;
  matched: boolean;
}

export interface Body {
  prompt: PromptPart[];
  shown: Step[];
  thinking: Fold;
  hasSecrets: boolean;
}

export interface FileInfo {
  name: string;
  path: string;
  added: number;
  removed: number;
}

export interface TodoInfo {
  text: string;
  state: "pending" | "active" | "done";
}

export interface Card {
  call?: number;
  html?: string;
  outcome?: "pending" | "ok" | "failed" | "refused" | "interrupted" | "unrecorded";
  todos?: TodoInfo[];
  question?: string;
  refused?: string;
  reply?: string;
}

export interface WorkInfo {
  earlier: Fold;
  files: FileInfo[];
  cards: Card[];
  cost: string[];
  latest: Step[];
  unsettled: boolean;
  hasSecrets: boolean;
  commit?: string;
}

export interface OfWork {
  session: string;
  turn: number;
  query?: string;
  reveal?: boolean;
  path?: number[];
  tools?: boolean;
}

export interface OfFold {
  session: string;
  turn: number;
  query?: string;
  reveal?: boolean;
  path?: number[];
  tools?: boolean;
  fold: "thinking" | "earlier";
  start: number | null;
  count: number;
}

export interface Steps {
  start: number;
  total: number;
  steps: Step[];
  hasSecrets: boolean;
}

export interface OfPart {
  session: string;
  turn: number;
  query?: string;
  reveal?: boolean;
  path?: number[];
  tools?: boolean;
  part: "prompt" | "answer" | "segment" | "input" | "output" | "plan" | "summary" | "commit";
  index?: number;
  block?: number;
}

export interface Excerpt {
  html: string;
  cut: boolean;
}

export interface CallInfo {
  input: Excerpt;
  output: Excerpt;
  hasSecrets: boolean;
}

export interface ImageInfo {
  uri: string | null;
  reason: string;
}

export interface OfTurns {
  session: string;
  turns: number[];
  query?: string;
}

export interface Filter {
  session: string;
  query: string;
}

export interface Filtered {
  query: string;
  turns: string;
  matches: number;
}

export interface OfFile {
  session: string;
  turn: number;
  query?: string;
  reveal?: boolean;
  file?: number;
  mention?: string;
}

export interface Diff {
  name: string;
  before: string;
  after: string;
  whole: boolean;
}

export interface Location {
  path: string;
  line: number | null;
}

export interface ListSessions {
  exact?: boolean;
}

export interface Preview {
  first: string;
  last: string;
  prompts: number;
  start: number | null;
  size: number;
}

export interface Tab {
  viewType: string;
  label: string;
}

export interface Locate {
  terminal?: number;
  tab?: Tab;
  follow?: boolean;
}

export interface Resume {
  command: string[];
  cwd: string;
}

export interface PanelLink {
  extension: string;
  link: string;
}

export interface Route {
  running: boolean;
  processes: number[];
  panel?: PanelLink;
  resume?: Resume;
}

export interface Attention {
  waiting: SessionInfo[];
  shown: string | null;
}

export interface Wait {
  session: SessionInfo;
  actedAt: number;
}

export interface Search {
  token: number;
  query: string;
  all?: boolean;
  tools?: boolean;
  file?: string;
}

export interface HitInfo {
  session: string;
  agent: string;
  title: string;
  lastActive: number;
  turn: number;
  time: number | null;
  snippet: string;
  marks: number[][];
  file?: number;
  added?: number;
  removed?: number;
}

export interface Hits {
  token: number;
  hits: HitInfo[];
  progress: number;
}

export interface Searched {
  more: boolean;
  troubles: string[];
}

export interface ExportTo {
  session: string;
  path: string;
  format: "md" | "html";
  turn?: number;
  steps?: boolean;
  thinking?: boolean;
  replace?: boolean;
}
