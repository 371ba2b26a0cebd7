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

/** The session on show: a snapshot, then numbered updates. After a gap it asks for a snapshot again. */
export function useFeed(): Feed {
  const [feed, setFeed] = useState<Feed>({ rows: [], snapshots: 0, rowUpdates: 0, health: { state: "starting" } });
  const nextSerial = useRef<number | undefined>(undefined);
  useMessages((message) => {
    if (message.type === "health") setFeed((old) => ({ ...old, health: message.health }));
    if (message.type !== "change") return;
    const { update } = message;
    if (update.serial === 0 || update.serial === nextSerial.current) {
      nextSerial.current = update.serial + 1;
      setFeed((old) => updatedFeed(old, update));
    } else if (nextSerial.current !== undefined) {
      nextSerial.current = undefined;
      post({ type: "snapshot" });
    }
  });
  useLayoutEffect(() => post({ type: "ready" }), []);
  return feed;
}

function updatedFeed(old: Feed, update: RowsUpdate): Feed {
  const rows = updatedRows(old.rows, update);
  return {
    head: update.head,
    rows,
    snapshots: update.serial === 0 ? old.snapshots + 1 : old.snapshots,
    rowUpdates: rows === old.rows ? old.rowUpdates : old.rowUpdates + 1,
    health: { state: "running" },
  };
}
