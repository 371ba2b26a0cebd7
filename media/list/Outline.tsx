import type { JSX, RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Surroundings, Target } from "../../extension/shared/messages";
import type { SessionInfo } from "../../extension/shared/protocol";
import { Failure } from "../controls";
import { FoldsContext, useFolds } from "../folds";
import type { Feed } from "../host/feed";
import { ask, post, saved, useMessages } from "../host/shell";
import type { Highlight } from "../turn/Turn";
import { Compaction, Rewound } from "./dividers";
import { useFilter, useMarks, useStepping } from "./filter";
import { FilterBox } from "./FilterBox";
import { asNewest, groupKey, type Item, itemsOf, turnKey, type TurnItem } from "./items";
import { List, type ListHandle, type Sight } from "./List";
import { useFirstNewRow } from "./newSince";
import { TurnRow } from "./TurnRow";

interface Props {
  feed: Feed;
  session: SessionInfo;
  surroundings: Surroundings;
  query: string;
  setQuery: (query: string) => void;
  reader: boolean;
  only?: string;
  target?: Target;
  clearTarget: () => void;
  wantsFilter: RefObject<boolean>;
  setScrolledOrOpen: (scrolledOrOpen: boolean) => void;
}

const ROW_HEIGHT = { compact: 24, full: 58 };
/** Folding more takes longer than going from a click in the filter to the first key. */
const MANY_ROWS = 2000;

/** One session's filter and list. */
export function Outline(props: Props): JSX.Element {
  const { feed, session, surroundings, setQuery, reader, only, target, clearTarget, wantsFilter } = props;
  const { rows, head, snapshots } = feed;
  const typed = props.query.trim();
  const list = useRef<ListHandle>(null);
  const input = useRef<HTMLInputElement>(null);
  const [sight, setSight] = useState<Sight>({ items: [], following: !reader, showsEnd: false });

  const version = `${String(snapshots)} ${String(feed.rowUpdates)}`;
  const expectedRows = head?.expectedRows;
  const partial = expectedRows !== undefined;
  // Matches among only the newest rows would pass for all, so what is typed waits for the rest.
  const { found, error } = useFilter(session.id, partial ? "" : typed, rows, version);
  // Rows are marked for the query that chose them, so that their requests never stand in front of the filter's.
  const query = found?.query ?? "";
  const folds = useFolds(session.id, query);
  const { current, ordinal, step } = useStepping(typed, found, rows, (row) => {
    folds.forget(turnKey(row));
    list.current?.go({ key: turnKey(row), align: "match" });
  });
  const marks = useMarks(session.id, query, sight.items, version);

  const compactions = head?.compactions ?? [];
  const items = useMemo(() => {
    const chosen = only === undefined ? found?.matching : [rows.findIndex((row) => row.key === only)];
    const all = itemsOf(rows, compactions, chosen, folds.isOpen);
    return partial ? asNewest(all) : all;
  }, [rows, partial, JSON.stringify(compactions), found, folds.version]);
  const opensUnasked = (item: Item) => item.kind === "turn" && (query ? item.row.key === current?.turn : reader);
  const isOpen = (item: Item) => folds.isOpen(item.key, opensUnasked(item));
  const scrolledOrOpen = !sight.following || sight.items.some(isOpen);
  useEffect(() => props.setScrolledOrOpen(scrolledOrOpen), [scrolledOrOpen]);

  const running = session.status === "working" || session.status === "waiting";
  const watching = surroundings.focused && sight.showsEnd && !query && only === undefined;
  const firstNew = useFirstNewRow(session.id, rows, {
    running,
    watching,
    partial,
    lastSeen: surroundings.lastSeen[session.id],
  });

  const type = (text: string) => {
    clearTarget();
    setQuery(text);
  };
  const focusFilter = () => {
    wantsFilter.current = false;
    input.current?.focus();
    input.current?.select();
  };
  const jumpToLatest = () => {
    setQuery("");
    list.current?.toEnd();
  };
  useMessages((message) => {
    if (message.type === "filter") focusFilter();
    if (message.type === "latest") jumpToLatest();
    if (message.type === "collapse") {
      list.current?.collapsing();
      folds.collapse(items.filter(opensUnasked).map((item) => item.key));
    }
  });
  useEffect(() => {
    if (wantsFilter.current) focusFilter();
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== "f" || !(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
      event.preventDefault();
      event.stopPropagation(); // Or VS Code would open its own Find too.
      focusFilter();
    };
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);

  const targetIndex = useMemo(() => (target ? rows.findIndex((row) => row.key === target.turn) : -1), [target, rows]);
  const targetRow = rows[targetIndex];
  useLayoutEffect(() => {
    if (!target || !targetRow || query) return;
    if (targetRow.rewound) folds.set(groupKey(rows, targetIndex), true);
    folds.forget(turnKey(targetRow));
    folds.visit(turnKey(targetRow));
    const align = target.query || target.call ? "match" : "start";
    list.current?.go({ key: turnKey(targetRow), align, focus: !target.inBackground });
  }, [target, targetRow?.key, query]);

  // The newest rows are not shown to a user who is about to be taken elsewhere.
  const hasList = useRef(false);
  hasList.current ||=
    !partial || (!typed && (target ? targetRow !== undefined : startsAmong(session.id, items, reader)));

  // The sidecar folds a session's text for its first query, which need not wait for the first key.
  const prepare = () => void (typed || ask("filter", { session: session.id, query: "" }).catch(() => undefined));
  const isSlowToFold = rows.length > MANY_ROWS && !partial && !head?.uncounted && only === undefined;
  useEffect(() => {
    if (isSlowToFold) prepare();
  }, [isSlowToFold]);

  const otherKeys = (event: KeyboardEvent, item: Item) => {
    const chord = event.ctrlKey || event.metaKey;
    if (event.key === "Escape") type("");
    else if (event.key === "c" && chord && item.kind === "turn" && getSelection()?.isCollapsed !== false) {
      post({ type: "copy", part: { session: session.id, turn: item.row.key, part: "prompt" } });
    } else if (event.key.length === 1 && !chord && !event.altKey) {
      if (event.key === "/") event.preventDefault();
      focusFilter();
    }
  };

  const choose = (item: Item) => {
    if (reader || item.kind !== "turn" || !surroundings.readers.includes(session.id)) return false;
    post({
      type: "chose",
      target: { session: session.id, turn: item.row.key, query, inBackground: true },
    });
    return true;
  };

  const highlightOf = ({ row }: TurnItem): Highlight => {
    if (target?.turn === row.key) return { query: target.query, place: target.place, call: target.call, match: 0 };
    return { query, match: current?.turn === row.key ? current.match : undefined };
  };
  const draw = (item: Item, open: boolean, scrolling: boolean) => {
    if (item.kind === "rewound") return <Rewound count={item.count} open={open} />;
    if (item.kind === "compaction")
      return (
        <Compaction
          session={session.id}
          compaction={item.index}
          freed={head?.spending?.freed[item.index]}
          {...{ open, version }}
        />
      );
    const { key } = item.row;
    return (
      <TurnRow
        {...{ item, open, snapshots, scrolling }}
        session={session.id}
        number={partial ? undefined : item.index + 1}
        compact={surroundings.compact}
        highlight={highlightOf(item)}
        marks={marks.get(key)}
        status={item.index === rows.length - 1 ? session.status : undefined}
        activity={head?.activity?.turn === key ? head.activity : undefined}
      />
    );
  };

  return (
    <FoldsContext.Provider value={folds}>
      {only === undefined && (
        <FilterBox
          {...{ input, found, ordinal, type, step, prepare }}
          query={props.query}
          toList={() => list.current?.focus()}
          jumpToLatest={sight.showsEnd || !sight.items.length ? undefined : jumpToLatest}
        />
      )}
      <Failure error={error} />
      {hasList.current && (
        <List
          handle={list}
          session={session.id}
          startAtEnd={!reader}
          filter={query}
          rowHeight={surroundings.compact ? ROW_HEIGHT.compact : ROW_HEIGHT.full}
          firstNew={firstNew && !query && only === undefined ? turnKey(firstNew) : undefined}
          onSight={setSight}
          setOpen={(item, open) => folds.set(item.key, open)}
          {...{ items, isOpen, choose, draw, otherKeys, expectedRows }}
        />
      )}
    </FoldsContext.Provider>
  );
}

/** Whether the place at which the list will start is among its last items. A reader's is the top, unless one is saved. */
function startsAmong(session: string, last: Item[], reader: boolean): boolean {
  const { top, atEnd = !reader } = saved(session);
  return top ? last.some((item) => item.key === top[0]) : atEnd;
}
