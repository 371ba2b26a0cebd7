import type { JSX, RefObject, TargetedEvent } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useNow } from "../host/answers";
import { Action } from "../controls";
import { dayLabel, type Item } from "./items";
import { moveFor } from "./keys";
import { save, saved } from "../host/shell";
import { isAtEnd, useVirtual } from "./virtual";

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
  onAbsorbing: (absorbing: boolean) => void;
}

/** Where the list is to scroll once the item is in it. */
interface Goal {
  key: string;
  offset?: number;
  focus?: boolean;
  match?: boolean;
}

const SETTLE_MS = 400;
const MATCH_WAIT_MS = 2000;

export function List(props: Props): JSX.Element {
  const { session, items, isOpen, setOpen, filter } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const [restored] = useState(() => saved(session));
  const [activeKey, setActive] = useState(restored.active);
  const [selectedKeys, setSelected] = useState("");
  const [, redraw] = useState(0);
  const stuck = useRef(props.startAtEnd && !restored.top);
  const goal = useRef<Goal | undefined>(restored.top && { key: restored.top[0], offset: restored.top[1] });
  const lastTop = useRef(0);
  const now = useNow(60_000);

  const indexOf = (key?: string) => (key ? items.findLastIndex((item) => item.key === key) : -1);
  const active = useMemo(() => indexOf(activeKey), [items, activeKey]);
  const selected = useMemo(() => selectedKeys.split("\n").map(indexOf), [items, selectedKeys]);
  const virtual = useVirtual(scroller, items, isOpen, [active, ...selected], stuck.current);
  const shown = virtual.getVirtualItems();
  const tabStop = active >= 0 ? active : (virtual.range?.endIndex ?? 0);
  const elementOf = (key: string) => virtual.elementsCache.get(key);

  const go = (to: Goal) => {
    [stuck.current, goal.current] = [false, to];
    if (to.focus) setActive(to.key);
    redraw((old) => old + 1);
    settle();
  };
  // What the user opens or moves to stays where it is. If the end is still in view afterwards, the list sticks again.
  const settle = () => {
    stuck.current = false;
    setTimeout(() => {
      if (scroller.current && props.startAtEnd) stuck.current ||= isAtEnd(scroller.current);
      redraw((old) => old + 1);
    }, SETTLE_MS);
  };
  const toEnd = () => {
    [stuck.current, goal.current] = [true, undefined];
    save(session, { top: undefined });
    redraw((old) => old + 1);
  };
  props.handle.current = {
    toEnd,
    focus: () => items[tabStop] && go({ key: items[tabStop].key, focus: true }),
    reveal: (key) => go({ key, focus: true, offset: 0, match: true }),
  };

  // A filter starts at its newest match. Clearing it goes back to the row that was chosen, or to where the list was.
  const unfiltered = useRef<{ goal?: Goal; active?: string } | undefined>(undefined);
  useLayoutEffect(() => {
    const before = unfiltered.current;
    if (filter) {
      const top = saved(session).top;
      unfiltered.current ??= { goal: top && { key: top[0], offset: top[1] }, active: activeKey };
      toEnd();
    } else if (before) {
      unfiltered.current = undefined;
      const back = activeKey && activeKey !== before.active ? { key: activeKey, offset: 0 } : before.goal;
      if (!goal.current) (back ? go : toEnd)(back as Goal);
    }
  }, [filter]);

  useLayoutEffect(() => {
    const [element, to] = [scroller.current, goal.current];
    if (!element) return;
    if (stuck.current && !isAtEnd(element)) element.scrollTop = element.scrollHeight;
    const index = indexOf(to?.key);
    if (!to || index < 0) return;
    goal.current = undefined;
    const [row, tall] = [elementOf(to.key), (virtual.measurementsCache[index]?.size ?? 0) > element.clientHeight];
    if (to.offset) virtual.scrollToOffset((virtual.measurementsCache[index]?.start ?? 0) + to.offset);
    else virtual.scrollToIndex(index, { align: to.offset === 0 || tall ? "start" : "auto" });
    if (to.focus) row?.focus({ preventScroll: true });
    if (to.match && row) showFirstMatch(row, element);
  });

  // When the focused row leaves the list, as on closing its group, the keyboard goes to its neighbour.
  const lastActive = useRef(-1);
  useLayoutEffect(() => {
    const neighbour = items[Math.max(0, Math.min(lastActive.current, items.length) - 1)];
    const lost =
      active < 0 && lastActive.current >= 0 && document.hasFocus() && document.activeElement === document.body;
    if (lost && neighbour && !goal.current) go({ key: neighbour.key, focus: true });
    lastActive.current = active;
  }, [active]);

  useEffect(() => {
    const noteSelection = () => {
      const selection = getSelection();
      const ends = selection?.isCollapsed === false ? [selection.anchorNode, selection.focusNode] : [];
      setSelected(ends.map((node) => node?.parentElement?.closest<HTMLElement>(".item")?.dataset.key).join("\n"));
    };
    document.addEventListener("selectionchange", noteSelection);
    return () => document.removeEventListener("selectionchange", noteSelection);
  }, []);
  useEffect(() => save(session, { active: activeKey }), [activeKey]);
  const onScreen = shown.flatMap(({ index }) => items[index] ?? []);
  useLayoutEffect(() => props.onVisible(onScreen), [items, shown.map(({ index }) => index).join()]);
  const absorbing = !stuck.current || onScreen.some(isOpen);
  useEffect(() => props.onAbsorbing(absorbing), [absorbing]);

  const onScroll = ({ currentTarget: element }: TargetedEvent<HTMLDivElement>) => {
    // Content can grow between our own scrolling and its event, so only a move upwards leaves the end.
    const movedUp = element.scrollTop < lastTop.current;
    if (isAtEnd(element)) stuck.current ||= !movedUp && !goal.current;
    else if (movedUp) stuck.current = false;
    lastTop.current = element.scrollTop;
    const first = virtual.getVirtualItemForOffset(element.scrollTop);
    save(session, { top: stuck.current || !first ? undefined : [String(first.key), element.scrollTop - first.start] });
  };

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
      settle();
      setOpen(item, move.open);
    } else go({ key: items[move.to]?.key ?? item.key, focus: true });
  };

  const onClick = ({ target }: MouseEvent, item: Item) => {
    if ((target as Element).closest(".row, .fold-label, .more")) settle();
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
                  onFocusIn={() => setActive(item.key)}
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
      {!stuck.current && (virtual.range?.endIndex ?? 0) < items.length - 1 && (
        <div class="latest">
          <Action icon="arrow-down" label="Jump to Latest" act={toEnd} />
        </div>
      )}
    </div>
  );
}

function showFirstMatch(row: HTMLElement, scroller: HTMLElement): void {
  const show = () => {
    const mark = row.querySelector(".body mark");
    if (!mark) return;
    observer.disconnect();
    // The list has to measure the row first, or there would be no room to scroll.
    setTimeout(() => {
      // Not `scrollIntoView`, which also shifts VS Code's own frames around the page.
      const [found, frame] = [mark.getBoundingClientRect(), scroller.getBoundingClientRect()];
      if (found.bottom > frame.bottom) scroller.scrollTop += found.top - frame.top - frame.height / 2;
    }, 80);
  };
  const observer = new MutationObserver(show);
  observer.observe(row, { childList: true, subtree: true });
  setTimeout(() => observer.disconnect(), MATCH_WAIT_MS);
  show();
}
