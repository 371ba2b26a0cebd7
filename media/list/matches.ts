// Stepping from one of the filter's matches to the next.
import type { Found } from "./filter";

/** A row, by its index, and the number of a match in its turn. */
export interface Match {
  row: number;
  match: number;
}

/** It goes round at either end. With no `from`, it starts at that end. */
export function stepFrom(from: Match | undefined, direction: 1 | -1, found: Found): Match | undefined {
  const { matches } = found;
  const before = from && ordinalOf(from, found);
  const start = before ?? (direction === 1 ? -1 : 0);
  let rest = (start + direction + matches) % matches;
  for (const [index, row] of found.matching.entries()) {
    const count = found.counts[index] ?? 0;
    if (rest < count) return { row, match: rest };
    rest -= count;
  }
  return undefined;
}

/** Its place among all matches, from 0, unless its row does not match any more. */
export function ordinalOf({ row, match }: Match, { matching, counts }: Found): number | undefined {
  const index = matching.indexOf(row);
  return index < 0 ? undefined : counts.slice(0, index).reduce((sum, count) => sum + count, match);
}
