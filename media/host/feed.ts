import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Health } from "../../extension/shared/messages";
import type { Head, Row, RowsUpdate } from "../../extension/shared/protocol";
import { updatedRows } from "./rows";
import { post, useMessages } from "./shell";

export interface Feed {
  head?: Head;
  rows: Row[];
  /** Counts snapshots. After one, any result from before may be out of date. */
  snapshots: number;
  /** Counts the updates that changed a row. */
  rowUpdates: number;
  health: Health;
}

const RUNNING: Health = { state: "running" };

/** The session on show: a snapshot, then numbered updates. After a gap it asks for a snapshot again. */
export function useFeed(): Feed {
  const [feed, setFeed] = useState<Feed>({ rows: [], snapshots: 0, rowUpdates: 0, health: { state: "starting" } });
  const nextSerial = useRef<number | undefined>(undefined);
  const received = useRef<Row[]>([]);
  useMessages((message) => {
    if (message.type === "health") setFeed((old) => ({ ...old, health: message.health }));
    if (message.type !== "change") return;
    const { update } = message;
    if (update.serial === 0 || update.serial === nextSerial.current) {
      nextSerial.current = update.serial + 1;
      const rows = (received.current = updatedRows(received.current, update));
      setFeed((old) => updatedFeed(old, update, rows));
    } else if (nextSerial.current !== undefined) {
      nextSerial.current = undefined;
      post({ type: "snapshot" });
    }
  });
  useLayoutEffect(() => post({ type: "ready" }), []);
  return feed;
}

function updatedFeed(old: Feed, update: RowsUpdate, rows: Row[]): Feed {
  const snapshots = update.serial === 0 ? old.snapshots + 1 : old.snapshots;
  if (isWorthWaiting(old, update)) return update.serial === 0 ? { ...old, snapshots, health: RUNNING } : old;
  return {
    head: update.head,
    rows,
    snapshots,
    rowUpdates: rows === old.rows ? old.rowUpdates : old.rowUpdates + 1,
    health: RUNNING,
  };
}

/** Rows come in pages, from the end. What is on show of the same session stands until the last page. */
function isWorthWaiting({ head, rows }: Feed, update: RowsUpdate): boolean {
  if (update.head.expectedRows === undefined || !rows.length) return false;
  if (head?.session?.id !== update.head.session?.id) return false;
  return head?.expectedRows === undefined || update.before.length > 0;
}
