// The line that marks what is new since the user last looked.
import { useEffect, useRef } from "preact/hooks";
import type { LastSeen } from "../../extension/shared/messages";
import type { Row } from "../../extension/shared/protocol";
import { post } from "../host/shell";

/** A turn that was still running when last seen is new itself, once it has ended. */
export function firstNewRow(rows: Row[], running: boolean, seen?: LastSeen): Row | undefined {
  const index = rows.findLastIndex((row) => row.key === seen?.turn);
  if (!seen || index < 0) return undefined;
  const stillRuns = running && index === rows.length - 1;
  return rows[seen.ended || stillRuns ? index + 1 : index];
}

interface Sight {
  running: boolean;
  /** Whether the user is here, with the last row on screen. */
  watching: boolean;
  /** Only the newest rows are there, and the last one seen may not be among them. */
  partial: boolean;
  /** As it was when the page was made. */
  lastSeen?: LastSeen;
}

/** The line stays while the user reads on. It moves only for what arrives while they are not watching. */
export function useFirstNewRow(session: string, rows: Row[], sight: Sight): Row | undefined {
  const { running, partial, lastSeen } = sight;
  const watching = sight.watching && !partial;
  const wasPartial = useRef(partial);
  const seen = useRef(lastSeen);
  const first = useRef(firstNewRow(rows, running, lastSeen));
  if (!watching || wasPartial.current) first.current = firstNewRow(rows, running, seen.current) ?? first.current;
  wasPartial.current = partial;
  const last = rows.at(-1)?.key;
  useEffect(() => {
    if (!watching || last === undefined) return;
    seen.current = { turn: last, ended: !running };
    post({ type: "seen", session, seen: seen.current });
  }, [watching, last, running]);
  return first.current;
}
