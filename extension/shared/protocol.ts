// Written by `npm run protocol` from server/session_outline/rpc/protocol, which has the notes.

export const PREFIX = "sessionOutline/";

export interface Requests {
  ping: [Nothing, null];
  openView: [OpenView, null];
  closeView: [OpenView, null];
  pin: [Pin, null];
  show: [SessionParams, string | null];
  reading: [Reading, null];
  openBoard: [BoardParams, null];
  closeBoard: [Nothing, null];
  terminals: [TerminalList, null];
  sessions: [ListSessions, SessionList];
  preview: [PreviewParams, Preview];
  locate: [Locate, string | null];
  route: [SessionParams, Route];
  diagnose: [Nothing, string];
  filter: [FilterParams, Filtered];
  marks: [MarksParams, Record<string, RowMarks>];
  details: [TurnParams, RowDetails];
  turn: [TurnParams, TurnInfo];
  steps: [FoldParams, Steps];
  call: [CallParams, CallInfo];
  images: [TurnParams, ImageInfo[]];
  text: [TextParams, string];
  summary: [CompactionParams, string];
  summaryText: [CompactionParams, string];
  review: [ReviewParams, ReviewInfo];
  blame: [BlameParams, Blamed];
  diff: [FileParams, Diff];
  file: [FileParams, Location];
  mention: [MentionParams, Location];
  search: [SearchParams, Searched];
  agents: [Nothing, AgentInfo[]];
  input: [InputParams, string];
  foundPrompt: [FoundPrompt, string];
  exportName: [ExportNameParams, string];
  export: [ExportParams, null];
  brief: [BriefParams, string];
  usage: [UsageParams, string];
}

export interface Notifications {
  change: RowsUpdate;
  sessionsChanged: Nothing;
  attention: Attention;
  wait: Wait;
  finished: Finished;
  expiring: Expiring;
  remember: Memory;
  board: Board;
  hits: Hits;
  textPart: TextPart;
}

export interface SessionParams {
  session: string;
}

export interface ChangeCount {
  files: number;
  added: number;
  removed: number;
}

export interface CommitInfo {
  hash: string;
  subject: string;
}

export interface FileInfo {
  file: number;
  name: string;
  path: string;
  added: number;
  removed: number;
  notes: string[];
  hasDiff: boolean;
}

export interface ReviewParams {
  session: string;
  turn?: string;
}

export interface ReviewedFile {
  info: FileInfo;
  created: boolean;
  deleted: boolean;
  changedSince: boolean;
  alsoTouchedBy: string[];
  hidesChange: boolean;
}

export interface ReviewInfo {
  title: string;
  files: ReviewedFile[];
  unrecordedCommands: number;
}

export interface FileParams {
  session: string;
  turn?: string;
  file: number;
  reveal?: boolean;
}

export interface BlameParams {
  path: string;
  text: string;
  line: number;
}

export interface AuthorInfo {
  session: string;
  agent: string;
  title: string;
  turn: string;
  number: number;
  prompt: string;
  time: number | null;
  said: string;
  call: number[];
  file: number | null;
  notes: string[];
}

export interface Blamed {
  author: AuthorInfo | null;
  troubles: string[];
}

export interface Diff {
  number?: number;
  notes: string[];
  name: string;
  before: string;
  after: string;
  whole: boolean;
  numbered: boolean;
  hidesChange: boolean;
}

export interface Location {
  path: string;
  line: number | null;
}

export interface PlaceInfo {
  part: "title" | "prompt" | "card" | "segment" | "printed" | "input" | "output";
  number: number;
  path: number[];
}

export interface SearchParams {
  token: number;
  query: string;
  all?: boolean;
  tools?: boolean;
  prompts?: boolean;
  since?: number;
  agent?: string;
  file?: string;
}

export interface AgentInfo {
  agent: string;
  label: string;
}

export interface InputParams {
  source: string;
  at: number;
  time: number;
}

export interface FoundPrompt {
  session: string;
  turn: string;
  input?: InputParams;
  forTerminal?: boolean;
}

export interface HitInfo {
  input?: InputParams;
  session: string;
  agent: string;
  title: string;
  project?: string;
  turn: string;
  number: number;
  time: number;
  kind: "prompt" | "dialog" | "answer" | "title" | "tool";
  rank: number[];
  place?: PlaceInfo;
  snippet: string;
  marks: number[][];
  file?: number;
  added?: number;
  removed?: number;
  notes?: string[];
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

export interface Act {
  session: string;
  at: number;
}

export interface Memory {
  working?: string[];
  worktrees?: string[];
}

export interface Options {
  sources?: string[];
  locations?: Record<string, string>;
  previousPaths?: string[];
  folderPreviousPaths?: Record<string, string[]>;
  trusted?: boolean;
  pinned?: string | null;
  shown?: Act;
  memory?: Memory;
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
  longTitle?: string;
}

export interface Pin {
  session: string | null;
}

export interface ListSessions {
  exact?: boolean;
}

export interface SessionList {
  sessions: SessionInfo[];
  troubles: string[];
}

export interface PreviewParams {
  session: string;
  answer?: boolean;
}

export interface Preview {
  title: string;
  first: string;
  last: string;
  answer?: string;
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
  opened?: string;
}

export interface TerminalList {
  processes: number[];
}

export interface Resume {
  command: string[];
  env: Record<string, string | null>;
  recorded: string;
  cwd: string | null;
  choices: string[];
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
  attach?: Resume;
}

export interface Attention {
  waiting: SessionInfo[];
  shown: string | null;
  acted?: Act;
}

export interface Wait {
  session: SessionInfo;
  actedAt: number;
}

export interface Finished {
  session: SessionInfo;
  actedAt: number;
  at: number;
  long: boolean;
}

export interface Expiring {
  count: number;
  advice: string;
}

export interface BoardParams {
  all: boolean;
  closed: ("waiting" | "working" | "today" | "yesterday" | "earlier")[];
  pages: Record<string, number>;
  utcOffset: number;
}

export interface BoardRow {
  session: SessionInfo;
  description: string;
  asks: boolean;
  expiring: boolean;
  resumable: boolean;
}

export interface BoardGroup {
  id: "waiting" | "working" | "today" | "yesterday" | "earlier";
  label: string;
  description: string;
  rows: BoardRow[];
  more: number;
}

export interface Board {
  groups: BoardGroup[];
  troubles: string[];
  loading: boolean;
}

export interface BriefParams {
  session?: string;
  since?: string;
}

export interface ExportNameParams {
  session: string;
  format: "md" | "html";
  number?: number;
}

export interface ExportParams {
  session: string;
  path: string;
  format: "md" | "html";
  turn?: string;
  steps?: boolean;
  thinking?: boolean;
  images?: boolean;
  replace?: boolean;
}

export interface CostInfo {
  amount: string;
  note: string;
  split: string;
}

export interface TodoInfo {
  text: string;
  state: "pending" | "active" | "done";
}

export interface TurnParams {
  session: string;
  turn: string;
  path?: number[];
  query?: string;
  place?: PlaceInfo;
  match?: number;
  call?: number[];
  reveal?: boolean;
}

export interface PromptPart {
  index: number;
  html: string;
  pastedLines: number;
  matched: boolean;
}

export interface Step {
  index: number;
  kind: "text" | "thinking" | "output" | "error" | "interrupted" | "nudge" | "call" | "chapter" | "run";
  matched: boolean;
  html?: string;
  name?: string;
  outcome?: "pending" | "ok" | "failed" | "refused" | "interrupted" | "unrecorded";
  subagent?: boolean;
  sought?: boolean;
  holdsHit?: boolean;
  cut?: boolean;
  folder?: string;
  title?: string;
  size?: number;
  failures?: number;
}

export interface Fold {
  size: number;
  matched: boolean;
  failures: number;
}

export interface Card {
  kind: "plan" | "todos" | "question" | "refusal" | "exchange" | "trouble";
  html?: string;
  reply?: string;
  call?: number;
  outcome?: "pending" | "ok" | "failed" | "refused" | "interrupted" | "unrecorded";
  matched?: boolean;
  todos?: TodoInfo[];
  agent?: string;
}

export interface TurnInfo {
  prompt: PromptPart[];
  thinking: Fold;
  earlier: Fold;
  cards: Card[];
  shown: Step[];
  files: FileInfo[];
  commits: CommitInfo[];
  effort: string[];
  cost?: CostInfo;
  hasSecrets: boolean;
  commit?: string;
}

export interface FoldParams {
  session: string;
  turn: string;
  path?: number[];
  query?: string;
  place?: PlaceInfo;
  match?: number;
  call?: number[];
  reveal?: boolean;
  fold: "thinking" | "earlier";
  groups?: number[];
  start: number | null;
  count: number;
}

export interface Steps {
  start: number;
  total: number;
  steps: Step[];
  hasSecrets: boolean;
}

export interface PartParams {
  session: string;
  turn: string;
  path?: number[];
  query?: string;
  place?: PlaceInfo;
  match?: number;
  call?: number[];
  reveal?: boolean;
  part: "prompt" | "answer" | "segment" | "input" | "output" | "plan" | "reply" | "commit";
  index?: number;
  block?: number;
}

export interface TextParams {
  session: string;
  turn: string;
  path?: number[];
  query?: string;
  place?: PlaceInfo;
  match?: number;
  call?: number[];
  reveal?: boolean;
  part: "prompt" | "answer" | "segment" | "input" | "output" | "plan" | "reply" | "commit";
  index?: number;
  block?: number;
  stream?: number;
}

export interface TextPart {
  stream: number;
  text: string;
}

export interface CallParams {
  session: string;
  turn: string;
  path?: number[];
  query?: string;
  place?: PlaceInfo;
  match?: number;
  call?: number[];
  reveal?: boolean;
  index: number;
}

export interface CompactionParams {
  session: string;
  compaction: number;
  block?: number;
  reveal?: boolean;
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

export interface MentionParams {
  session: string;
  mention: string;
}

export interface Figure {
  text: string;
  note: string;
}

export interface SpendingInfo {
  context?: Figure;
  cost?: CostInfo;
  freed: (Figure | null)[];
}

export interface UsageParams {
  since?: string;
  all: boolean;
  money: boolean;
}

export interface Row {
  key: string;
  revision: number;
  text: string;
  time: number | null;
  kind?: "prompt" | "command" | "shell" | "unprompted";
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

export interface RowDetails {
  preview: string;
  commits: CommitInfo[];
  duration?: string;
  changes?: ChangeCount;
  failures?: number;
  question?: string;
  error?: string;
}

export interface RowMarks {
  text: string;
  line?: string;
}

export interface ActivityStep {
  depth: number;
  text: string;
  folder?: string;
  name?: string;
  outcome?: "pending" | "ok" | "failed" | "refused" | "interrupted" | "unrecorded";
}

export interface Activity {
  turn: string;
  todos: TodoInfo[];
  steps: ActivityStep[];
  files: string[];
}

export interface Head {
  session?: SessionInfo;
  branches?: string[];
  pullRequest?: string;
  forkedFrom?: Origin;
  compactions?: (string | null)[];
  activity?: Activity;
  changes?: ChangeCount;
  spending?: SpendingInfo;
  uncounted?: boolean;
  skipped?: number;
  pinned?: boolean;
  other?: SessionInfo;
  trouble?: string;
  missingStores?: string[];
  empty?: Empty;
  progress?: number;
  expectedRows?: number;
}

export interface KeptRows {
  first: string;
  last: string;
}

export interface RowsUpdate {
  view: string;
  serial: number;
  head: Head;
  before: Row[];
  kept: KeptRows | null;
  changed: Row[];
  after: Row[];
}

export interface OpenView {
  view: string;
  session?: string;
}

export interface Reading {
  reading: boolean;
}

export interface MarksParams {
  session: string;
  turns: string[];
  query: string;
}

export interface FilterParams {
  session: string;
  query: string;
}

export interface Filtered {
  query: string;
  first: string | null;
  matching: string;
  matches: number;
}
