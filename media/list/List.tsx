import type { JSX, RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Action } from "../controls";
import { useNow } from "../host/clock";
import { dayLabel, type Item } from "./items";
import { moveFor } from "./keys";
import type { Goal } from "./scroll";
import { useScrolling, useScrollState } from "./scrolling";
import { useVirtual } from "./virtual";

export interface ListHandle {
  focus: () => void;
  toEnd: () => void;
  /** Focus an item, and bring its first match into view once that has loaded. */
  reveal: (key: string) => void;
}

interface Props {
  handle: RefObject<ListHandle | null>;
  session: string;
  items: Item[];
  startAtEnd: boolean;
  filter?: string;
  isOpen: (item: Item) => boolean;
  setOpen: (item: Item, open: boolean) => void;
  draw: (item: Item, open: boolean) => JSX.Element;
  otherKeys: (event: KeyboardEvent, item: Item) => void;
  onVisible: (items: Item[]) => void;
  onScrolledOrOpen: (scrolledOrOpen: boolean) => void;
}

export function List(props: Props): JSX.Element {
  const { session, items, isOpen, setOpen, filter } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const [scroll, dispatch] = useScrollState(session, props.startAtEnd);
  const following = scroll.position.mode === "following";
  const selectedKeys = useSelectedKeys();
  const now = useNow(60_000);

  const indexOf = (key?: string) => (key ? items.findLastIndex((item) => item.key === key) : -1);
  const active = useMemo(() => indexOf(scroll.active), [items, scroll.active]);
  const selected = useMemo(() => selectedKeys.map(indexOf), [items, selectedKeys]);
  const virtual = useVirtual(scroller, items, isOpen, [active, ...selected], following);
  const onScroll = useScrolling({ scroller, virtual, items, filter, active, scroll, dispatch });
  const shown = virtual.getVirtualItems();
  const tabStop = active >= 0 ? active : (virtual.range?.endIndex ?? 0);

  const go = (goal: Goal) => dispatch({ type: "sought", goal });
  const toEnd = () => dispatch({ type: "jumpedToEnd" });
  props.handle.current = {
    toEnd,
    focus: () => items[tabStop] && go({ key: items[tabStop].key, focus: true }),
    reveal: (key) => go({ key, focus: true, offset: 0, match: true }),
  };

  const onScreen = shown.flatMap(({ index }) => items[index] ?? []);
  useLayoutEffect(() => props.onVisible(onScreen), [items, shown.map(({ index }) => index).join()]);
  const scrolledOrOpen = !following || onScreen.some(isOpen);
  useEffect(() => props.onScrolledOrOpen(scrolledOrOpen), [scrolledOrOpen]);

  const onKeyDown = (event: KeyboardEvent, item: Item, index: number) => {
    if (event.target !== event.currentTarget) {
      if (event.key === "Escape") go({ key: item.key, focus: true });
      return;
    }
    const page = Math.max(1, (virtual.range?.endIndex ?? 0) - (virtual.range?.startIndex ?? 0));
    const plain = !event.ctrlKey && !event.metaKey && !event.altKey;
    const move = plain ? moveFor(event.key, items, index, isOpen(item), page) : undefined;
    if (!move) return props.otherKeys(event, item);
    event.preventDefault();
    if ("open" in move) {
      dispatch({ type: "touched" });
      setOpen(item, move.open);
    } else go({ key: items[move.to]?.key ?? item.key, focus: true });
  };

  const onClick = ({ target }: MouseEvent, item: Item) => {
    if ((target as Element).closest(".row, .fold-label, .more")) dispatch({ type: "touched" });
    if ((target as Element).closest(".row")) setOpen(item, !isOpen(item));
  };

  return (
    <div class={filter ? "list filtered" : "list"}>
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
                  aria-posinset={index + 1}
                  aria-setsize={items.length}
                  aria-expanded={isOpen(item)}
                  aria-selected={index === active}
                  tabIndex={index === tabStop ? 0 : -1}
                  onFocusIn={() => dispatch({ type: "focused", key: item.key })}
                  onClick={(event) => onClick(event, item)}
                  onKeyDown={(event) => onKeyDown(event, item, index)}
                >
                  {item.day !== undefined && <div class="day">{dayLabel(item.day, now)}</div>}
                  {props.draw(item, isOpen(item))}
                </div>
              )
            );
          })}
        </div>
      </div>
      {!following && (virtual.range?.endIndex ?? 0) < items.length - 1 && (
        <div class="latest">
          <Action icon="arrow-down" label="Jump to Latest" act={toEnd} />
        </div>
      )}
    </div>
  );
}

/** The items in which the selection of text begins and ends. */
function useSelectedKeys(): (string | undefined)[] {
  const [keys, setKeys] = useState<(string | undefined)[]>([]);
  useEffect(() => {
    const noteSelection = () => {
      const selection = getSelection();
      const ends = selection?.isCollapsed === false ? [selection.anchorNode, selection.focusNode] : [];
      const now = ends.map((node) => node?.parentElement?.closest<HTMLElement>(".item")?.dataset.key);
      setKeys((old) => (old.join() === now.join() ? old : now));
    };
    document.addEventListener("selectionchange", noteSelection);
    return () => document.removeEventListener("selectionchange", noteSelection);
  }, []);
  return keys;
}
