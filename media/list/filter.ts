// What the filter finds, and the marks in the rows on screen.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Row, RowMarks } from "../../extension/shared/protocol";
import { useRequest } from "../host/requests";
import { type Item, matchingRows } from "./items";
import { ordinalOf, stepFrom } from "./matches";

export interface Found {
  query: string;
  /** Indexes of rows. */
  matching: number[];
  /** For each of those rows, its number of matches. */
  counts: number[];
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
        matches: current.matches,
        ...matchingRows(rows, current.first, current.matching),
      },
    [current, rows[0]?.key],
  );
  return { found, error };
}

interface Stepping {
  /** The match that the user has stepped to: a turn, and the number of the match in it. */
  current?: { turn: string; match: number };
  ordinal?: number;
  step: (direction: 1 | -1) => void;
}

/** A step that is asked for before the result of what was typed has come is made when it does. */
export function useStepping(typed: string, found: Found | undefined, rows: Row[], show: (row: Row) => void): Stepping {
  const [last, setLast] = useState<{ query: string; turn: string; match: number }>();
  const [wanted, setWanted] = useState<{ query: string; steps: number }>();
  const current = last?.query === found?.query ? last : undefined;
  const from = useMemo(
    () => current && { row: rows.findIndex((row) => row.key === current.turn), match: current.match },
    [current, rows],
  );
  useLayoutEffect(() => {
    if (!found) setLast(undefined);
    if (!wanted || found?.query !== wanted.query) return;
    setWanted(undefined);
    let to = from;
    for (let made = 0; made < Math.abs(wanted.steps); made++) to = stepFrom(to, wanted.steps > 0 ? 1 : -1, found);
    const row = to && rows[to.row];
    if (!to || !row) return;
    setLast({ query: found.query, turn: row.key, match: to.match });
    show(row);
  }, [wanted, found]);
  return {
    current,
    ordinal: found && from && ordinalOf(from, found),
    step: (direction) =>
      setWanted((old) => ({ query: typed, steps: direction + (old?.query === typed ? old.steps : 0) })),
  };
}

/** By turn, its row with the matches marked. */
export function useMarks(session: string, query: string, visible: Item[], version: string): Map<string, RowMarks> {
  const turns = visible.flatMap((item) => (item.kind === "turn" ? [item.row.key] : []));
  const enabled = query !== "" && turns.length > 0;
  const options = { version: JSON.stringify([version, query, turns]), name: session, enabled };
  const { value } = useRequest("marks", { session, query, turns }, options);
  return useMemo(() => new Map(Object.entries(value ?? {})), [value]);
}
