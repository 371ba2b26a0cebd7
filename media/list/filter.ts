// What the filter finds, and the marks in the rows on screen.
import { useMemo, useRef } from "preact/hooks";
import type { Row } from "../../extension/shared/protocol";
import { useRequest } from "../host/requests";
import { type Item, rowIndexes } from "./items";

export interface Found {
  query: string;
  /** Indexes of rows. */
  matching: number[];
  /** The matching rows that have to be open to show a match. */
  unfold: Set<number>;
  matches: number;
}

/** While the user types, the result for an earlier query stands. */
export function useFilter(
  session: string,
  query: string,
  rows: Row[],
  version: string,
): { found?: Found; error?: string } {
  const enabled = query !== "";
  const { value, error } = useRequest(
    "filter",
    { session, query },
    { version: `${version} ${query}`, name: session, enabled },
  );
  // A new filter must not begin with the matches of the one that was cleared.
  const typed = useRef(new Set<string>());
  if (enabled) typed.current.add(query);
  else typed.current.clear();
  const current = value && typed.current.has(value.query) ? value : undefined;

  const found = useMemo(
    () =>
      current && {
        query: current.query,
        matching: rowIndexes(rows, current.first, current.matching),
        unfold: new Set(rowIndexes(rows, current.first, current.unfold)),
        matches: current.matches,
      },
    [current, rows[0]?.key],
  );
  return { found, error };
}

/** By turn, the text of its row as HTML. */
export function useMarks(session: string, query: string, visible: Item[], version: string): Map<string, string> {
  const turns = visible.flatMap((item) => (item.kind === "turn" ? [item.row.key] : []));
  const enabled = query !== "" && turns.length > 0;
  const options = { version: JSON.stringify([version, query, turns]), name: session, enabled };
  const { value } = useRequest("marks", { session, query, turns }, options);
  return useMemo(() => new Map(Object.entries(value ?? {})), [value]);
}
