import * as vscode from "vscode";
import { messageOf, reportFailure } from "../notices";
import type { HitInfo, SearchParams } from "../shared/protocol";
import { openInput } from "../views/history";
import type { Sidebar } from "../views/sidebar";
import type { Sidecar } from "../sidecar/sidecar";
import { counted, cut, dateAndClock, inert, joined, PICKED_TITLE } from "../shared/words";

interface Item extends vscode.QuickPickItem {
  hit?: HitInfo;
}

const DRAW_MS = 60;
const scope = { all: false, tools: false };
let searches = 0;

export function searchSessions(sidecar: Sidecar, sidebar: Sidebar): void {
  const name = () =>
    joined("Search Sessions", scope.all ? "all projects" : "this workspace", scope.tools && "with tool calls");
  const { pick, search } = hitPick(sidecar, name, ({ session, turn, input, place }, query) =>
    input ? openInput(input) : sidebar.reveal(session, { session, turn, query, place }),
  );
  const update = () => {
    pick.buttons = [
      button(scope.all ? "root-folder" : "globe", scope.all ? "Search This Workspace" : "Search All Projects"),
      button("tools", scope.tools ? "Leave Out Tool Input and Output" : "Include Tool Input and Output"),
    ];
    search(pick.value.trim() ? { query: pick.value, ...scope } : undefined);
  };
  pick.placeholder = 'Words that must all be in the turn, or a "phrase"';
  pick.onDidChangeValue(update);
  pick.onDidTriggerButton((pressed) => {
    const toggle = pressed === pick.buttons[0] ? "all" : "tools";
    scope[toggle] = !scope[toggle];
    update();
  });
  update();
}

/** A quick pick whose items stream in from a search. Each search cancels the one before. */
export function hitPick(
  sidecar: Sidecar,
  name: () => string,
  choose: (hit: HitInfo, query: string) => Promise<void>,
  { staysOpen = false } = {},
) {
  const pick = vscode.window.createQuickPick<Item>();
  // The API has no declared way to keep the order of items while the user types. Where this one lapses, VS Code sorts.
  Object.assign(pick, { sortByLabel: false, keepScrollPosition: true, ignoreFocusOut: staysOpen });
  let current: { token: number; cancel: vscode.CancellationTokenSource; items: Item[] } | undefined;
  let drawing: NodeJS.Timeout | undefined;

  const draw = (notes: string[] = []) => {
    clearTimeout(drawing);
    drawing = undefined;
    const [active] = pick.activeItems;
    const hits = current?.items.sort(newestFirst) ?? [];
    // Setting the items loses a key that is pressed at that moment.
    if (!notes.length && hits.length === pick.items.length && hits.every((hit, at) => hit === pick.items[at])) return;
    const moved = active && active !== pick.items[0] && hits.includes(active);
    pick.items = [...hits, ...notes.map((note) => ({ label: "", description: inert(note), alwaysShow: true }))];
    if (moved) pick.activeItems = [active];
  };
  const arrivals = sidecar.on("hits", ({ token, hits, progress }) => {
    if (token !== current?.token) return;
    const first = !current.items.length;
    current.items.push(...hits.map((hit) => itemOf(hit, pick.value)));
    pick.title = joined(name(), `${String(Math.round(progress * 100))}%`);
    if (hits.length && first) draw();
    else if (hits.length) drawing ??= setTimeout(draw, DRAW_MS);
  });

  const search = (params?: Omit<SearchParams, "token">) => {
    current?.cancel.cancel();
    current = params && { token: ++searches, cancel: new vscode.CancellationTokenSource(), items: [] };
    const mine = current;
    Object.assign(pick, { title: name(), busy: mine !== undefined });
    if (!params || !mine) return draw();
    void sidecar
      .ask("search", { ...params, token: mine.token }, mine.cancel.token)
      .catch((error: unknown) => ({ more: false, troubles: [messageOf(error)] }))
      .then(({ more, troubles }) => {
        if (current !== mine) return;
        const found = mine.items.length;
        Object.assign(pick, {
          title: joined(name(), `${more ? "newest " : ""}${counted(found, "turn")}`),
          busy: false,
        });
        draw([
          ...(more ? ["There are older matches. Add a word to reach them."] : found ? [] : ["Nothing found"]),
          ...troubles,
        ]);
      });
  };

  pick.onDidAccept(() => {
    const [hit, query] = [pick.selectedItems[0]?.hit, pick.value];
    if (!hit) return;
    if (!staysOpen) pick.hide();
    void reportFailure(() => choose(hit, query));
  });
  pick.onDidHide(() => {
    current?.cancel.cancel();
    current = undefined;
    clearTimeout(drawing);
    vscode.Disposable.from(arrivals, pick).dispose();
  });
  pick.show();
  return { pick, search };
}

function newestFirst({ hit: a }: Item, { hit: b }: Item): number {
  return a && b ? b.lastActive - a.lastActive || a.session.localeCompare(b.session) || b.number - a.number : 0;
}

function itemOf(hit: HitInfo, query: string): Item {
  const lines = hit.added !== undefined && `+${String(hit.added)} −${String(hit.removed)}`;
  const when = dateAndClock(hit.time ?? hit.lastActive);
  const detail = inert(
    joined(
      lines,
      ...(hit.notes ?? []),
      cut(hit.title, PICKED_TITLE),
      !hit.input && `prompt ${String(hit.number)}`,
      when,
      hit.agent,
    ),
  );
  return { hit, label: inert(marked(hit, query)), detail, alwaysShow: true };
}

/** VS Code highlights the query where a label has it as typed. Any other match gets guillemets. */
function marked({ snippet, marks }: HitInfo, query: string): string {
  if (snippet.toLowerCase().includes(query.trim().toLowerCase())) return snippet;
  const characters = Array.from(snippet);
  for (const [start = 0, end = 0] of marks.toReversed()) {
    characters.splice(start, end - start, "«", ...characters.slice(start, end), "»");
  }
  return characters.join("");
}

function button(icon: string, tooltip: string): vscode.QuickInputButton {
  return { iconPath: new vscode.ThemeIcon(icon), tooltip };
}
