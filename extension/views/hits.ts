// A search as it runs, and the words and icons for its hits.
import * as vscode from "vscode";
import { messageOf } from "../notices";
import type { Target } from "../shared/messages";
import type { HitInfo, SearchParams } from "../shared/protocol";
import { counted } from "../shared/words";
import type { Sidecar } from "../sidecar/sidecar";

export type Asked = Omit<SearchParams, "token">;

/** With the query that found it, which may not be the one that has been typed since. */
export interface Hit extends HitInfo {
  query: string;
}

/** Of the conversation, and as many again of tool output. */
const MOST_HITS = 100;
const ICONS = { prompt: "account", dialog: "question", answer: "comment", title: "tag", tool: "tools" };
let searches = 0;

/** Its hits stream in, and are kept in order. */
export class Search implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  hits: Hit[] = [];
  troubles: string[] = [];
  /** There are hits beyond the best. */
  hasMore = false;
  /** From 0 to 1, until it has ended. */
  progress: number | undefined = 0;
  private readonly cancellation = new vscode.CancellationTokenSource();
  private readonly arrivals: vscode.Disposable;

  constructor(
    sidecar: Sidecar,
    readonly asked: Asked,
  ) {
    const token = ++searches;
    this.arrivals = sidecar.on("hits", (arrived) => {
      if (arrived.token === token) this.add(arrived.hits, arrived.progress);
    });
    void sidecar
      .ask("search", { ...asked, token }, this.cancellation.token)
      .catch((error: unknown) => ({ more: false, troubles: [messageOf(error)] }))
      .then(({ more, troubles }) => {
        this.hasMore ||= more;
        this.troubles = troubles;
        this.progress = undefined;
        this.changed.fire();
      });
  }

  /** Such as "40%", or "best 100 hits". */
  get state(): string {
    if (this.progress !== undefined) return `${String(Math.round(this.progress * 100))}%`;
    return `${this.hasMore ? "best " : ""}${counted(this.hits.length, this.asked.file ? "turn" : "hit")}`;
  }

  /** What is to be said beside the hits, once it has ended. */
  get notes(): string[] {
    if (this.progress !== undefined) return [];
    if (this.hasMore) return ["There are more matches. Add a word, or narrow the search.", ...this.troubles];
    return this.hits.length ? this.troubles : ["Nothing found", ...this.troubles];
  }

  dispose(): void {
    this.cancellation.cancel();
    vscode.Disposable.from(this.arrivals, this.changed).dispose();
  }

  private add(found: HitInfo[], progress: number): void {
    const { query, file } = this.asked;
    const all = [...this.hits, ...found.map((hit) => ({ ...hit, query }))].sort(bestFirst);
    const best = (ofTools: boolean) => all.filter((hit) => (hit.kind === "tool") === ofTools).slice(0, MOST_HITS);
    this.hits = file ? all : [...best(false), ...best(true)];
    this.hasMore ||= this.hits.length < all.length;
    this.progress = progress;
    this.changed.fire();
  }
}

function bestFirst(a: Hit, b: Hit): number {
  return a.rank.map((number, at) => number - (b.rank[at] ?? 0)).find(Boolean) ?? 0;
}

export function iconOf({ kind, input }: Hit): vscode.ThemeIcon {
  return new vscode.ThemeIcon(input ? "history" : ICONS[kind]);
}

export function targetOf({ session, turn, kind, query, place }: Hit): Target {
  return { session, turn, query: kind === "title" ? "" : query, place };
}

/** Its snippet in pieces, of which every second is a match. */
export function piecesOf({ snippet, marks }: Hit): string[] {
  const characters = Array.from(snippet);
  const cuts = [0, ...marks.flat(), characters.length];
  return cuts.slice(1).map((end, at) => characters.slice(cuts[at], end).join(""));
}
