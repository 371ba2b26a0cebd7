import type { JSX, RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Target } from "../../extension/shared/messages";
import type { SessionInfo } from "../../extension/shared/protocol";
import { counted } from "../../extension/shared/words";
import { Action, Failure } from "../controls";
import type { Feed } from "../host/feed";
import { FoldsContext, useFolds } from "../folds";
import { useFilter, useMarks } from "./filter";
import { groupKey, type Item, itemsOf, turnKey } from "./items";
import { List, type ListHandle } from "./List";
import { Compaction, Rewound, TurnRow } from "./rows";
import { ask, post, useMessages } from "../host/shell";

interface Props {
  feed: Feed;
  session: SessionInfo;
  query: string;
  setQuery: (query: string) => void;
  reader: boolean;
  only?: string;
  target?: Target;
  clearTarget: () => void;
  wantsFilter: RefObject<boolean>;
  setScrolledOrOpen: (scrolledOrOpen: boolean) => void;
}

/** One session's filter and list. */
export function Outline(props: Props): JSX.Element {
  const { feed, session, setQuery, reader, only, target, clearTarget, wantsFilter } = props;
  const { rows, head, snapshots } = feed;
  const typed = props.query.trim();
  const list = useRef<ListHandle>(null);
  const input = useRef<HTMLInputElement>(null);
  const [visible, setVisible] = useState<Item[]>([]);

  const version = `${String(snapshots)} ${String(feed.rowUpdates)}`;
  const { found, error } = useFilter(session.id, typed, rows, version);
  // Rows are marked for the query that chose them, so that their requests never stand in front of the filter's.
  const query = found?.query ?? "";
  const marks = useMarks(session.id, query, visible, version);
  const folds = useFolds(session.id, query);
  const compactions = head?.compactions ?? [];
  const items = useMemo(() => {
    const chosen = only === undefined ? found?.matching : [rows.findIndex((row) => row.key === only)];
    return itemsOf(rows, compactions, chosen, folds.isOpen);
  }, [rows, JSON.stringify(compactions), found, folds.version]);
  const opensUnasked = (item: Item) => item.kind === "turn" && (reader || found?.unfold.has(item.index) === true);
  const isOpen = (item: Item) => folds.isOpen(item.key, opensUnasked(item));

  const focusFilter = () => {
    wantsFilter.current = false;
    input.current?.focus();
    input.current?.select();
  };
  useMessages(({ type }) => {
    if (type === "filter") focusFilter();
    if (type === "collapse") folds.collapse(items.filter(opensUnasked).map((item) => item.key));
    if (type === "latest") {
      setQuery("");
      list.current?.toEnd();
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
    if (!target || !targetRow) return;
    if (targetRow.rewound) folds.set(groupKey(rows, targetIndex), true);
    folds.open(turnKey(targetRow));
    list.current?.reveal(turnKey(targetRow));
  }, [target, targetRow?.key]);

  const type = (text: string) => {
    clearTarget();
    setQuery(text);
  };
  // The sidecar folds a session's text for its first query, which need not wait for the first key.
  const prepareFilter = () => void (typed || ask("filter", { session: session.id, query: "" }).catch(() => undefined));
  const filterKeys = (event: KeyboardEvent) => {
    if (event.isComposing || !["Escape", "ArrowDown", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape" && props.query) type("");
    else list.current?.focus();
  };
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

  const draw = (item: Item, open: boolean) => {
    if (item.kind === "rewound") return <Rewound count={item.count} open={open} />;
    if (item.kind === "compaction")
      return <Compaction session={session.id} compaction={item.index} {...{ open, version }} />;
    const { key } = item.row;
    return (
      <TurnRow
        {...{ item, open, snapshots }}
        session={session.id}
        highlight={target?.turn === key ? target : { query, tools: false }}
        marked={marks.get(key)}
        status={item.index === rows.length - 1 ? session.status : undefined}
        activity={head?.activity?.turn === key ? head.activity : undefined}
      />
    );
  };

  return (
    <FoldsContext.Provider value={folds}>
      {only === undefined && (
        <div class="filter" role="search">
          <input
            ref={input}
            dir="auto"
            aria-label="Filter prompts and answers"
            placeholder="Filter prompts and answers"
            spellcheck={false}
            maxLength={1000}
            value={props.query}
            onInput={(event) => type(event.currentTarget.value)}
            onKeyDown={filterKeys}
            onFocus={prepareFilter}
          />
          {props.query && <Action icon="close" label="Clear Filter" act={() => type("")} />}
        </div>
      )}
      <p class="count" role="status">
        {found &&
          (found.matching.length
            ? `${counted(found.matches, "match", "matches")} in ${counted(found.matching.length, "prompt")}`
            : "No matches in this session")}
      </p>
      <Failure error={error} />
      <List
        handle={list}
        session={session.id}
        startAtEnd={!reader}
        filter={query}
        onVisible={setVisible}
        onScrolledOrOpen={props.setScrolledOrOpen}
        setOpen={(item, open) => folds.set(item.key, open)}
        {...{ items, isOpen, draw, otherKeys }}
      />
    </FoldsContext.Provider>
  );
}
