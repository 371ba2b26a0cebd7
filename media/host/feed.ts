import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Head, Row } from "../../extension/shared/protocol";
import { post, useMessages } from "./shell";

export interface Feed {
  head?: Head;
  rows: Row[];
  /** Counts snapshots. After one, answers from before may be out of date. */
  epoch: number;
  /** Set while the sidecar is not running: to the reason, or to null if it is starting. */
  down?: string | null;
}

/** The session on show: a snapshot, then numbered changes. After a gap it asks for a snapshot again. */
export function useFeed(): Feed {
  const [feed, setFeed] = useState<Feed>({ rows: [], epoch: 0 });
  const next = useRef<number | undefined>(undefined);
  useMessages((message) => {
    if (message.type === "down") setFeed((old) => ({ ...old, down: message.reason }));
    if (message.type !== "change") return;
    const { number, head, start, rows } = message.change;
    if (number === 0 || number === next.current) {
      next.current = number + 1;
      setFeed((old) => ({
        head,
        rows: start === old.rows.length && !rows.length ? old.rows : old.rows.slice(0, start).concat(rows),
        epoch: old.epoch + Number(number === 0),
      }));
    } else if (next.current !== undefined) {
      next.current = undefined;
      post({ type: "snapshot" });
    }
  });
  useLayoutEffect(() => post({ type: "ready" }), []);
  return feed;
}
