// Rows as the list shows them: with compactions, days, and rewound prompts in groups.
import type { Row } from "../../extension/shared/protocol";

export type Item = { key: string; day?: number; compactionsAfter?: number } & (
  | { kind: "turn"; index: number; row: Row; group?: string }
  | { kind: "rewound"; count: number }
  | { kind: "compaction"; index: number }
);
export type TurnItem = Item & { kind: "turn" };

const ZERO = "0".charCodeAt(0);

export function turnKey(row: Row): string {
  return `turn ${row.key}`;
}

/** The key of the group that the rewound row at an index is in. */
export function groupKey(rows: Row[], index: number): string {
  while (rows[index - 1]?.rewound) index--;
  return `rewound ${rows[index]?.key ?? ""}`;
}

/** Finds an item's index by its key, or gives -1. The few keys that the list asks about are looked for once. */
export function indexer(items: Item[]): (key?: string) => number {
  const known = new Map<string, number>();
  return (key) => {
    if (key === undefined) return -1;
    const index = known.get(key) ?? items.findLastIndex((item) => item.key === key);
    known.set(key, index);
    return index;
  };
}

/** The indexes of the rows with matches, and their counts. `written` has those from the row with the key `first` on. */
export function matchingRows(
  rows: Row[],
  first: string | null,
  written: string,
): { matching: number[]; counts: number[] } {
  const start = rows.findIndex((row) => row.key === first);
  const matching: number[] = [];
  const counts: number[] = [];
  if (start < 0) return { matching, counts };
  // Splitting it would make thousands of strings at each keystroke.
  for (let at = 0, index = start; at < written.length; at++, index++) {
    let count = 0;
    for (; at < written.length && written[at] !== ","; at++) count = 10 * count + written.charCodeAt(at) - ZERO;
    if (!count) continue;
    matching.push(index);
    counts.push(count);
  }
  return { matching, counts };
}

/** Thousands of items are listed anew at each keystroke. Made once, their keys are also hashed only once. */
const plainItems: TurnItem[] = [];

function plainItem(row: Row, index: number): TurnItem {
  let item = plainItems[index];
  if (item?.row !== row) plainItems[index] = item = { kind: "turn", key: turnKey(row), index, row };
  return item;
}

/** With `only`, just the rows at those indexes, and none of them in a group. */
export function itemsOf(
  rows: Row[],
  compactions: (string | null)[],
  only: number[] | undefined,
  isOpen: (key: string) => boolean,
): Item[] {
  const items: Item[] = [];
  let dayEnd = 0;
  const newDay = (time: number | null) => {
    // Clocks step back, and a day that has ended does not begin again.
    if (time === null || time < dayEnd) return undefined;
    dayEnd = new Date(time).setHours(24, 0, 0, 0);
    return new Date(time).setHours(0, 0, 0, 0);
  };
  const addTurn = (index: number, group?: string) => {
    const row = rows[index];
    if (!row) return;
    const item = plainItem(row, index);
    const day = newDay(row.time);
    items.push(group === undefined && day === undefined ? item : { ...item, group, day });
  };
  if (only) {
    for (const index of only) addTurn(index);
    return items;
  }

  let compaction = 0;
  let group: (Item & { kind: "rewound" }) | undefined;
  // One step past the last row, for the compactions that no turn follows.
  for (let index = 0; index <= rows.length; index++) {
    const row = rows[index];
    for (; compactions[compaction] === (row?.key ?? null); compaction++) {
      items.push({ kind: "compaction", key: `compaction ${String(compaction)}`, index: compaction });
    }
    if (!row?.rewound) {
      group = undefined;
      addTurn(index);
      continue;
    }
    if (!group) items.push((group = { kind: "rewound", key: groupKey(rows, index), count: 0, day: newDay(row.time) }));
    group.count++;
    if (isOpen(group.key)) addTurn(index, group.key);
  }
  return items;
}

/**
 * The items of only the newest rows. What came before them is not known: whether the first begins a day, and the
 * numbers of the compactions. Those have no keys yet, and are drawn at the foot of the items before them.
 */
export function asNewest(items: Item[]): Item[] {
  const newest: Item[] = [];
  for (const item of items) {
    const before = newest.at(-1);
    if (item.kind !== "compaction") newest.push({ ...item, day: before && item.day });
    else if (before) before.compactionsAfter = (before.compactionsAfter ?? 0) + 1;
  }
  return newest;
}

// Making a format takes far longer than using it.
const DAY = { weekday: "short", day: "numeric", month: "short" } as const;
const dayOfThisYear = new Intl.DateTimeFormat(undefined, DAY);
const dayAndYear = new Intl.DateTimeFormat(undefined, { ...DAY, year: "numeric" });

export function dayLabel(day: number, now: number): string {
  const today = new Date(now);
  if (day === today.setHours(0, 0, 0, 0)) return "Today";
  if (day === new Date(today).setDate(today.getDate() - 1)) return "Yesterday";
  return (new Date(day).getFullYear() === today.getFullYear() ? dayOfThisYear : dayAndYear).format(day);
}
