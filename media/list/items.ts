// Rows as the list shows them: with compactions, days, and rewound prompts in groups.
import type { Row } from "../../extension/shared/protocol";

export type Item = { key: string; day?: number } & (
  | { kind: "turn"; turn: number; row: Row; group?: string }
  | { kind: "rewound"; count: number }
  | { kind: "compaction"; index: number }
);

export function turnKey(row: Row): string {
  return `turn ${row.key}`;
}

/** The key of the group that a rewound turn is in. */
export function groupKey(rows: Row[], turn: number): string {
  while (rows[turn - 1]?.rewound) turn--;
  return `rewound ${rows[turn]?.key ?? ""}`;
}

export function matchingTurns(digits: string): number[] {
  const turns = [];
  for (let turn = 0; turn < digits.length; turn++) if (digits[turn] !== "0") turns.push(turn);
  return turns;
}

/** With `only`, just those turns, and none of them in a group. */
export function itemsOf(
  rows: Row[],
  compactions: number[],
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
  const addTurn = (turn: number, group?: string) => {
    const row = rows[turn];
    if (row) items.push({ kind: "turn", key: turnKey(row), turn, row, group, day: newDay(row.time) });
  };
  if (only) {
    for (const turn of only) addTurn(turn);
    return items;
  }

  let compaction = 0;
  let group: (Item & { kind: "rewound" }) | undefined;
  for (let turn = 0; turn <= rows.length; turn++) {
    for (; (compactions[compaction] ?? Infinity) <= turn; compaction++) {
      items.push({ kind: "compaction", key: `compaction ${String(compaction)}`, index: compaction });
    }
    const row = rows[turn];
    if (!row?.rewound) {
      group = undefined;
      addTurn(turn);
      continue;
    }
    if (!group) items.push((group = { kind: "rewound", key: groupKey(rows, turn), count: 0, day: newDay(row.time) }));
    group.count++;
    if (isOpen(group.key)) addTurn(turn, group.key);
  }
  return items;
}

export function dayLabel(day: number, now: number): string {
  const today = new Date(now);
  if (day === today.setHours(0, 0, 0, 0)) return "Today";
  if (day === new Date(today).setDate(today.getDate() - 1)) return "Yesterday";
  const year = new Date(day).getFullYear() === today.getFullYear() ? undefined : "numeric";
  return new Date(day).toLocaleDateString(undefined, { weekday: "short", day: "numeric", month: "short", year });
}
