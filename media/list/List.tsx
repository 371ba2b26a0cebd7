import type { JSX, RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useNow } from "../host/clock";
import { ComingCompactions } from "./dividers";
import { dayLabel, indexer, type Item } from "./items";
import { moveFor } from "./keys";
import type { Goal } from "./scroll";
import { useScrolling, useScrollStore } from "./scrolling";
import { useVirtual } from "./virtual";

export interface ListHandle {
  focus: () => void;
  toEnd: () => void;
  go: (goal: Goal) => void;
  /** To be called before every row is closed. */
  collapsing: () => void;
}

/** What the rest of the page needs to know of where the list is. */
export interface Sight {
  items: Item[];
  following: boolean;
  /** Whether the last item is on screen. */
  showsEnd: boolean;
}

interface Props {
  handle: RefObject<ListHandle | null>;
  session: string;
  items: Item[];
  startAtEnd: boolean;
  filter?: string;
  /** Given while only the newest items are there: a guess at the number of all rows. */
  expectedRows?: number;
  /** The usual height of a closed row. */
  rowHeight: number;
  /** The first item that is new since the user last looked. */
  firstNew?: string;
  isOpen: (item: Item) => boolean;
  setOpen: (item: Item, open: boolean) => void;
  /** A click or Enter on a row. True if that has shown the item elsewhere, so that it need not open here. */
  choose: (item: Item) => boolean;
  draw: (item: Item, open: boolean, scrolling: boolean) => JSX.Element;
  otherKeys: (event: KeyboardEvent, item: Item) => void;
  onSight: (sight: Sight) => void;
}

const PAGE_OVERLAP = 80;
/** The keys that also work from inside an open row, and when nothing has the keyboard. */
const MOVES = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

export function List(props: Props): JSX.Element {
  const { session, items, isOpen, setOpen, filter } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const store = useScrollStore(session, props.startAtEnd);
  const { dispatch, state: scroll } = store;
  const following = scroll.position.mode === "following";
  const selectedKeys = useSelectedKeys();
  const now = useNow(60_000);

  const indexOf = useMemo(() => indexer(items), [items]);
  const active = indexOf(scroll.active);
  const goalKey = scroll.position.mode === "seeking" ? scroll.position.goal.key : undefined;
  const kept = [scroll.active, scroll.anchor?.key, goalKey, ...selectedKeys].map(indexOf);
  const partial = props.expectedRows !== undefined;
  // With a screen of room above them, the newest items stand where they will when the others have come.
  const [screenHeight] = useState(screen.height);
  const room = partial ? screenHeight : 0;
  const virtual = useVirtual(scroller, items, isOpen, {
    kept,
    rowHeight: props.rowHeight,
    startAtEnd: following,
    room,
    filter,
  });
  const numberWidth = useNumberWidth(props.expectedRows);

  useLayoutEffect(() => dispatch({ type: filter ? "filtered" : "unfiltered" }), [filter]);
  useLayoutEffect(() => {
    const keyboardIsLost = active < 0 && document.hasFocus() && document.activeElement === document.body;
    if (keyboardIsLost) dispatch({ type: "activeLeft", keys: items.map((item) => item.key) });
    else dispatch({ type: "activeAt", index: active });
  }, [active]);
  useLayoutEffect(() => {
    dispatch(selectedKeys[0] ? { type: "selected", place: placeOf(selectedKeys[0]) } : { type: "deselected" });
  }, [selectedKeys[0]]);
  const { onScroll, placeOf } = useScrolling({ scroller, virtual, indexOf, store });

  const shown = virtual.getVirtualItems();
  const { startIndex = 0, endIndex = 0 } = virtual.range ?? {};
  const tabStop = active >= 0 ? active : following ? endIndex : startIndex;
  const go = (goal: Goal) => dispatch({ type: "sought", goal, from: placeOf() });
  const focus = () => items[tabStop] && go({ key: items[tabStop].key, align: "nearest", focus: true });
  props.handle.current = {
    go,
    focus,
    toEnd: () => dispatch({ type: "jumpedToEnd" }),
    collapsing: () => dispatch({ type: "collapsed" }),
  };

  // Home, pressed while only the newest rows are there, is carried out again once all are.
  const wantsStart = useRef(false);
  useLayoutEffect(() => {
    if (partial || !wantsStart.current || !items[0]) return;
    wantsStart.current = false;
    go({ key: items[0].key, align: "nearest", focus: true });
  }, [partial]);

  const showsEnd = following || endIndex >= items.length - 1;
  useLayoutEffect(
    () => props.onSight({ items: shown.flatMap(({ index }) => items[index] ?? []), following, showsEnd }),
    [items, shown.map(({ index }) => index).join(), following, showsEnd],
  );

  const toggle = (item: Item, open: boolean) => {
    const place = placeOf(item.key);
    // A row that is closed from its sticky prompt has its own start above the screen.
    const from = place && { key: item.key, offset: Math.min(place.offset, 0) };
    dispatch(
      open ? { type: "sought", goal: { key: item.key, align: "nearest" }, from } : { type: "touched", place: from },
    );
    setOpen(item, open);
  };

  const onKeyDown = (event: KeyboardEvent, item: Item, index: number) => {
    const isOnRow = event.target === event.currentTarget;
    if (!isOnRow && event.key === "Escape") return go({ key: item.key, align: "nearest", focus: true });
    if (!isOnRow && /^\S$/u.test(event.key)) return props.otherKeys(event, item);
    if (!isOnRow && !MOVES.includes(event.key)) return undefined;
    const element = scroller.current;
    const { start = 0, end = 0 } = virtual.measurementsCache[index] ?? {};
    const [top, height] = [element?.scrollTop ?? 0, element?.clientHeight ?? 0];
    const page = Math.max(1, endIndex - startIndex);
    const view = {
      items,
      isOpen,
      page,
      cutAbove: start < top - 1 && end > top,
      cutBelow: end > top + height + 1 && start < top + height,
    };
    const plain = !event.ctrlKey && !event.metaKey && !event.altKey;
    const move = plain ? moveFor(event.key, index, view) : undefined;
    if (!move) return props.otherKeys(event, item);
    event.preventDefault();
    wantsStart.current = partial && event.key === "Home";
    if ("pages" in move) return element?.scrollBy(0, move.pages * Math.max(height - PAGE_OVERLAP, height / 2));
    if ("to" in move) return go({ key: items[move.to]?.key ?? item.key, align: move.align ?? "nearest", focus: true });
    return event.key === "Enter" && props.choose(item) ? undefined : toggle(item, move.open);
  };

  const onStrayKey = (event: KeyboardEvent) => {
    const item = items[active];
    event.preventDefault();
    focus();
    if (item) onKeyDown(event, item, active);
  };
  const latestOnStrayKey = useRef(onStrayKey);
  latestOnStrayKey.current = onStrayKey;
  useEffect(() => {
    // VS Code gives the keyboard to the page as a whole, as on Show Outline.
    const takeKeyboard = (event: KeyboardEvent) => {
      if (event.target === document.body && MOVES.includes(event.key)) latestOnStrayKey.current(event);
    };
    document.addEventListener("keydown", takeKeyboard);
    return () => document.removeEventListener("keydown", takeKeyboard);
  }, []);

  const onClick = (event: MouseEvent, item: Item) => {
    const target = event.target as Element;
    wantsStart.current = false;
    if (target.closest(".fold-label, .more")) dispatch({ type: "touched", place: placeOf(item.key) });
    if (!target.closest(".row") || target.closest("button")) return;
    if (target.closest(".twisty") || !props.choose(item)) toggle(item, !isOpen(item));
  };

  return (
    <div class="list" style={{ "--number-width": numberWidth }}>
      <div ref={scroller} class="scroller" onScroll={onScroll}>
        <div
          role={items.length ? "tree" : undefined}
          aria-label="Prompts"
          style={{ height: `${String(virtual.getTotalSize())}px` }}
        >
          {shown.map(({ index, start }) => {
            const item = items[index];
            return (
              item && (
                <div
                  key={item.key}
                  ref={virtual.measureElement}
                  class="item"
                  data-index={index}
                  data-key={item.key}
                  style={{ top: `${String(start)}px` }}
                  role="treeitem"
                  aria-level={item.kind === "turn" && item.group ? 2 : 1}
                  aria-posinset={partial ? undefined : index + 1}
                  aria-setsize={partial ? -1 : items.length}
                  aria-expanded={isOpen(item)}
                  aria-selected={index === active}
                  tabIndex={index === tabStop ? 0 : -1}
                  onFocusIn={() => dispatch({ type: "focused", key: item.key })}
                  onClick={(event) => onClick(event, item)}
                  onKeyDown={(event) => onKeyDown(event, item, index)}
                >
                  {item.day !== undefined && <div class="day">{dayLabel(item.day, now)}</div>}
                  {item.key === props.firstNew && <div class="day new">New since you looked</div>}
                  {props.draw(item, isOpen(item), virtual.isScrolling && !following)}
                  {item.compactionsAfter && <ComingCompactions count={item.compactionsAfter} />}
                </div>
              )
            );
          })}
        </div>
        {partial && (
          <p class="rows-to-come quiet" style={{ top: `${String(room)}px` }}>
            Reading the earlier prompts…
          </p>
        )}
      </div>
    </div>
  );
}

/** Room for numbers that are not known yet. It is ample, and is kept when they come, so that no text moves. */
function useNumberWidth(expectedRows?: number): string | undefined {
  const width = useRef<string | undefined>(undefined);
  if (expectedRows !== undefined) width.current ??= `${String(Math.max(2, String(2 * expectedRows).length))}ch`;
  return width.current;
}

/** The items in which the selection of text begins and ends. */
function useSelectedKeys(): (string | undefined)[] {
  const [keys, setKeys] = useState<(string | undefined)[]>([]);
  useEffect(() => {
    const noteSelection = () => {
      const selection = getSelection();
      const ends = selection?.isCollapsed === false ? [selection.anchorNode, selection.focusNode] : [];
      const elements = ends.map((node) => (node instanceof Element ? node : node?.parentElement));
      const now = elements.map((element) => element?.closest<HTMLElement>(".item")?.dataset.key);
      setKeys((old) => (old.join() === now.join() ? old : now));
    };
    document.addEventListener("selectionchange", noteSelection);
    return () => document.removeEventListener("selectionchange", noteSelection);
  }, []);
  return keys;
}
