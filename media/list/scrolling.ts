// Connects the scroll state to the page: turns what happens into events, and scrolls as the state says.
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { save, saved } from "../host/shell";
import {
  aligned,
  type Goal,
  initialScroll,
  nextScroll,
  type Place,
  type ScrollEvent,
  type ScrollState,
} from "./scroll";
import { isAtEnd, type Virtual } from "./virtual";

/** How long after a touch the list has taken its new size. */
const SETTLE_MS = 400;

export interface ScrollStore {
  /** Always the latest, also between two drawings. */
  readonly state: ScrollState;
  dispatch: (event: ScrollEvent) => void;
}

/** As `useReducer`, but it saves the place, and plain scrolling does not draw the list again. */
export function useScrollStore(session: string, sticksToEnd: boolean): ScrollStore {
  const [, setDrawn] = useState<ScrollState>();
  const [store] = useState(() => {
    const { top, atEnd, active } = saved(session);
    const made = {
      state: initialScroll(sticksToEnd, { anchor: top && { key: top[0], offset: top[1] }, atEnd, active }),
      dispatch: (event: ScrollEvent) => {
        const old = made.state;
        const state = (made.state = nextScroll(old, event));
        if (state === old) return;
        if (!state.beforeFilter) savePlace(session, state);
        const isQuiet = ["scrolled", "reached", "activeAt"].includes(event.type) && state.position === old.position;
        if (!isQuiet) setDrawn(state);
      },
    };
    return made;
  });
  return store;
}

function savePlace(session: string, { anchor, position, active }: ScrollState): void {
  save(session, { top: anchor && [anchor.key, anchor.offset], atEnd: position.mode === "following", active });
}

interface Parts {
  scroller: RefObject<HTMLElement | null>;
  virtual: Virtual;
  indexOf: (key?: string) => number;
  store: ScrollStore;
}

export interface Scrolling {
  onScroll: () => void;
  /** Where an item is on screen now. Without a key, the first one that is. */
  placeOf: (key?: string) => Place | undefined;
}

export function useScrolling({ scroller, virtual, indexOf, store }: Parts): Scrolling {
  const { dispatch } = store;
  /** Where the list was last known to be. A difference from it is the user's doing. */
  const known = useRef(0);
  const focused = useRef<Goal | undefined>(undefined);
  const measured = (key?: string) => virtual.measurementsCache[indexOf(key)];

  const placeOf = (key?: string) => {
    const scrollTop = scroller.current?.scrollTop ?? 0;
    const item = key === undefined ? virtual.getVirtualItemForOffset(scrollTop) : measured(key);
    return item && { key: String(item.key), offset: scrollTop - item.start };
  };

  const anchoredTop = ({ anchor }: ScrollState, otherwise: number) => {
    if (!anchor) return 0;
    const item = measured(anchor.key);
    return item ? item.start + Math.min(anchor.offset, item.size - 1) : otherwise;
  };

  const soughtTop = (goal: Goal, from: number, element: HTMLElement) => {
    const [item, row] = [measured(goal.key), virtual.elementsCache.get(goal.key)];
    if (!item) return from;
    if (goal.focus && row && focused.current !== goal) {
      focused.current = goal;
      row.focus({ preventScroll: true });
    }
    const mark = goal.align === "match" && row ? matchIn(row) : null;
    if (!row || !mark)
      return aligned(goal.align === "match" ? "nearest" : goal.align, item.start, item.end, from, element.clientHeight);
    const { top, bottom } = mark.getBoundingClientRect();
    const shift = item.start - row.getBoundingClientRect().top;
    return aligned("match", top + shift, bottom + shift, from, element.clientHeight);
  };

  const place = () => {
    const element = scroller.current;
    if (!element) return;
    const { position, holding } = store.state;
    // The user may have scrolled since the last event. A list that has shrunk has moved too, but not by their doing.
    const drift = isAtEnd(element) && element.scrollTop < known.current ? 0 : element.scrollTop - known.current;
    virtual.getTotalSize(); // Brings the measurements up to date.
    let target = anchoredTop(store.state, known.current);
    if (position.mode === "following") target = drift <= -1 ? known.current : element.scrollHeight;
    if (position.mode === "seeking") target = soughtTop(position.goal, target, element);
    const content = element.firstElementChild as HTMLElement;
    content.style.minHeight = holding ? `${String(target + element.clientHeight)}px` : "";
    if (Math.abs(element.scrollTop - (target + drift)) >= 1) element.scrollTop = target + drift;
    known.current = element.scrollTop - drift;
    const sought = position.mode === "seeking" && measured(position.goal.key);
    if (sought) {
      dispatch({
        type: "reached",
        goal: position.goal,
        place: { key: position.goal.key, offset: target - sought.start },
      });
    }
  };
  const latestPlace = useRef(place);
  latestPlace.current = place;
  useLayoutEffect(place);

  // A match can appear without anything changing its size.
  const { position, touches } = store.state;
  const seeksMatch = position.mode === "seeking" && position.goal.align === "match";
  useLayoutEffect(() => {
    const observer = new MutationObserver(() => latestPlace.current());
    if (seeksMatch && scroller.current) observer.observe(scroller.current, { childList: true, subtree: true });
    return () => observer.disconnect();
  }, [seeksMatch]);

  useEffect(() => {
    const settle = (element: HTMLElement | null) => {
      const isLoading = element?.querySelector(".body:empty") !== null;
      dispatch({ type: "settled", atEnd: element !== null && !isLoading && isAtEnd(element) });
    };
    const timer = touches ? setTimeout(() => settle(scroller.current), SETTLE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [touches]);

  const onScroll = () => {
    const element = scroller.current;
    if (!element || Math.abs(element.scrollTop - known.current) < 1) return;
    const movedUp = element.scrollTop < known.current;
    known.current = element.scrollTop;
    dispatch({ type: "scrolled", movedUp, atEnd: isAtEnd(element), top: placeOf() });
  };
  return { onScroll, placeOf };
}

/** The match that was stepped to or found, or else the call that is sought. */
function matchIn(row: HTMLElement): Element | null {
  return row.querySelector(".body mark.current") ?? row.querySelector(".sought");
}
