// Connects the scroll state to the page: turns what happens into events, and scrolls as the state says.
import type { RefObject, TargetedEvent } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { save, saved } from "../host/shell";
import type { Item } from "./items";
import { type Goal, initialScroll, nextScroll, type ScrollEvent, type ScrollState } from "./scroll";
import { isAtEnd, type Virtual } from "./virtual";

type Dispatch = (event: ScrollEvent) => void;

/** How long after a touch the list has taken its new size. */
const SETTLE_MS = 400;
const MATCH_WAIT_MS = 2000;

/** As `useReducer`, but it saves the place, and plain scrolling does not draw the list again. */
export function useScrollState(session: string, sticksToEnd: boolean): [ScrollState, Dispatch] {
  const [drawn, setDrawn] = useState(() => {
    const { top, active } = saved(session);
    return initialScroll(sticksToEnd, top && { key: top[0], offset: top[1] }, active);
  });
  const latest = useRef(drawn);
  const dispatch = (event: ScrollEvent) => {
    const old = latest.current;
    const state = (latest.current = nextScroll(old, event));
    const { top, active } = state;
    if (top !== old.top || active !== old.active) save(session, { top: top && [top.key, top.offset], active });
    if (state.position !== old.position || active !== old.active || state.touches !== old.touches) setDrawn(state);
  };
  return [latest.current, dispatch];
}

interface Parts {
  scroller: RefObject<HTMLElement | null>;
  virtual: Virtual;
  items: Item[];
  filter?: string;
  /** The index of the item that has the keyboard, or -1. */
  active: number;
  scroll: ScrollState;
  dispatch: Dispatch;
}

/** Returns the handler for the scroller's own events. */
export function useScrolling(parts: Parts): (event: TargetedEvent<HTMLDivElement>) => void {
  const { scroller, virtual, items, filter, active, scroll, dispatch } = parts;
  const { position, top } = scroll;

  useLayoutEffect(() => {
    if (top && items.some((item) => item.key === top.key)) dispatch({ type: "firstItemChanged" });
  }, [items[0]?.key]);
  useLayoutEffect(() => dispatch({ type: filter ? "filtered" : "unfiltered" }), [filter]);
  useLayoutEffect(() => {
    const keyboardIsLost = document.hasFocus() && document.activeElement === document.body;
    const keys = () => items.map((item) => item.key);
    dispatch(active < 0 && keyboardIsLost ? { type: "activeLeft", keys: keys() } : { type: "activeAt", index: active });
  }, [active]);
  useEffect(() => {
    if (!scroll.touches) return undefined;
    const settle = () => dispatch({ type: "settled", atEnd: scroller.current !== null && isAtEnd(scroller.current) });
    const timer = setTimeout(settle, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [scroll.touches]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    if (position.mode === "following" && !isAtEnd(element)) element.scrollTop = element.scrollHeight;
    if (position.mode !== "seeking") return;
    const index = items.findLastIndex((item) => item.key === position.goal.key);
    if (index < 0) return;
    dispatch({ type: "arrived", goal: position.goal });
    scrollTo(position.goal, index, virtual, element);
  });

  return ({ currentTarget: element }) => {
    const { scrollTop } = element;
    const first = virtual.getVirtualItemForOffset(scrollTop);
    const place = first && { key: String(first.key), offset: scrollTop - first.start };
    dispatch({ type: "scrolled", scrollTop, atEnd: isAtEnd(element), top: place });
  };
}

function scrollTo(goal: Goal, index: number, virtual: Virtual, scroller: HTMLElement): void {
  const { start = 0, size = 0 } = virtual.measurementsCache[index] ?? {};
  if (goal.offset) virtual.scrollToOffset(start + goal.offset);
  else virtual.scrollToIndex(index, { align: goal.offset === 0 || size > scroller.clientHeight ? "start" : "auto" });
  const row = virtual.elementsCache.get(goal.key);
  if (goal.focus) row?.focus({ preventScroll: true });
  if (goal.match && row) showFirstMatch(row, scroller);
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
