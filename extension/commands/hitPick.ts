import * as vscode from "vscode";
import { reportFailure } from "../notices";
import { cut, dateAndClock, inert, joined, PICKED_TITLE } from "../shared/words";
import type { Sidecar } from "../sidecar/sidecar";
import { type Asked, type Hit, iconOf, piecesOf, Search } from "../views/hits";

/**
 * While the user types, VS Code sorts the items whose labels match, and leaves the others in their order.
 * So an item has no label, and its snippet is its detail.
 */
interface Item extends vscode.QuickPickItem {
  hit?: Hit;
}

interface Options {
  title: () => string;
  choose: (hit: Hit) => Promise<void>;
  itemButtons?: vscode.QuickInputButton[];
  staysOpen?: boolean;
}

const DRAW_MS = 60;

/** A quick pick whose items stream in from a search. Each search cancels the one before. */
export class HitPick {
  readonly pick = vscode.window.createQuickPick<Item>();
  private current: Search | undefined;
  private listener: vscode.Disposable | undefined;
  private drawing: NodeJS.Timeout | undefined;
  private readonly items = new WeakMap<Hit, Item>();

  constructor(
    private readonly sidecar: Sidecar,
    private readonly options: Options,
  ) {
    const { pick } = this;
    pick.matchOnDetail = true;
    pick.keepScrollPosition = true;
    pick.ignoreFocusOut = options.staysOpen ?? false;
    pick.onDidAccept(() => {
      const hit = pick.selectedItems[0]?.hit;
      if (!hit) return;
      if (!options.staysOpen) pick.hide();
      void reportFailure(() => options.choose(hit));
    });
    pick.onDidHide(() => {
      this.release()?.dispose();
      pick.dispose();
    });
  }

  /** With nothing asked, it empties the list. */
  search(asked?: Asked): void {
    this.release()?.dispose();
    const search = (this.current = asked && new Search(this.sidecar, asked));
    this.pick.title = this.options.title();
    this.pick.busy = search !== undefined;
    if (search) this.listener = search.onDidChange(() => this.changed(search));
    else this.pick.items = [];
  }

  /** Hands the search over, still running. */
  release(): Search | undefined {
    const search = this.current;
    clearTimeout(this.drawing);
    this.listener?.dispose();
    this.current = this.drawing = undefined;
    return search;
  }

  private changed(search: Search): void {
    const hasEnded = search.progress === undefined;
    this.pick.title = joined(this.options.title(), search.state);
    this.pick.busy = !hasEnded;
    const shown = this.pick.items[0]?.hit;
    const isFirst = search.hits.length > 0 && !(shown && search.hits.includes(shown));
    if (hasEnded || isFirst) this.draw(search);
    else this.drawing ??= setTimeout(() => this.draw(search), DRAW_MS);
  }

  private draw(search: Search): void {
    clearTimeout(this.drawing);
    this.drawing = undefined;
    const { pick } = this;
    const notes = search.notes.map((note) => ({ label: "", description: inert(note), alwaysShow: true }));
    const items = [...search.hits.map((hit) => this.itemOf(hit)), ...notes];
    // Setting the items loses a key that is pressed at that moment.
    if (items.length === pick.items.length && items.every((item, at) => item === pick.items[at])) return;
    const [active] = pick.activeItems;
    const moved = active && active !== pick.items[0] && items.includes(active);
    pick.items = items;
    if (moved) pick.activeItems = [active];
  }

  private itemOf(hit: Hit): Item {
    const item = this.items.get(hit) ?? {
      hit,
      label: "",
      iconPath: iconOf(hit),
      description: inert(about(hit)),
      detail: inert(marked(hit)),
      buttons: this.options.itemButtons,
      alwaysShow: true,
    };
    this.items.set(hit, item);
    return item;
  }
}

function about(hit: Hit): string {
  return joined(
    hit.added !== undefined && `+${String(hit.added)} −${String(hit.removed)}`,
    ...(hit.notes ?? []),
    hit.project,
    cut(hit.title, PICKED_TITLE),
    !hit.input && `prompt ${String(hit.number)}`,
    hit.time > 0 && dateAndClock(hit.time),
    hit.agent,
  );
}

/** VS Code highlights the query where it first stands as typed. Any other match gets guillemets. */
function marked(hit: Hit): string {
  const pieces = piecesOf(hit);
  const first = hit.snippet.toLowerCase().indexOf(hit.query.trim().toLowerCase());
  if (first === pieces[0]?.length) return hit.snippet;
  return pieces.map((piece, at) => (at % 2 ? `«${piece}»` : piece)).join("");
}
