// Where the list is and where it is going, as a pure reducer.

/** An item, and how many pixels of it are scrolled past. A negative offset is its distance below the top. */
export interface Place {
  key: string;
  offset: number;
}

export interface Goal {
  key: string;
  /** `nearest` scrolls only as far as it must. `match` brings the item's current match into view. */
  align: "start" | "end" | "nearest" | "match";
  focus?: boolean;
}

export type Position =
  | { mode: "following" } // At the end, and staying there as rows arrive.
  | { mode: "anchored" } // The anchor stays where it is on screen, whatever changes around it.
  | { mode: "seeking"; goal: Goal }; // As anchored, but an item is kept in view while it loads and grows.

export interface ScrollState {
  /** Whether a list that comes to rest at its end follows again. A reader's does so only when scrolled there. */
  sticksToEnd: boolean;
  position: Position;
  /** None while the list is following, or has not left its start. */
  anchor?: Place;
  /** Text is selected, so nothing may move. */
  holding: boolean;
  /** The item that has the keyboard, and its last known index. */
  active?: string;
  activeIndex: number;
  /** Counts the user's moves. A while after each, the page is to send `settled`. */
  touches: number;
  beforeFilter?: { anchor?: Place; following: boolean; active?: string };
}

export type ScrollEvent =
  | { type: "scrolled"; movedUp: boolean; atEnd: boolean; top?: Place } // By the user.
  | { type: "touched"; place?: Place } // The user opened or closed something there.
  | { type: "selected"; place?: Place }
  | { type: "settled"; atEnd: boolean }
  | { type: "sought"; goal: Goal; from?: Place }
  | { type: "reached"; goal: Goal; place: Place }
  | { type: "deselected" | "collapsed" | "jumpedToEnd" | "filtered" | "unfiltered" }
  | { type: "focused"; key: string }
  | { type: "activeAt"; index: number }
  | { type: "activeLeft"; keys: string[] }; // The item with the keyboard is not among the list's `keys` any more.

const FOLLOWING: Position = { mode: "following" };
const ANCHORED: Position = { mode: "anchored" };

export function initialScroll(
  sticksToEnd: boolean,
  saved: { anchor?: Place; atEnd?: boolean; active?: string },
): ScrollState {
  const { anchor, atEnd = sticksToEnd, active } = saved;
  const position = atEnd && !anchor ? FOLLOWING : ANCHORED;
  return { sticksToEnd, position, anchor, holding: false, active, activeIndex: -1, touches: 0 };
}

export function nextScroll(state: ScrollState, event: ScrollEvent): ScrollState {
  const { position, anchor } = state;
  switch (event.type) {
    case "scrolled":
      return scrolled(state, event);
    case "touched":
      return touched({ ...state, position: ANCHORED, anchor: event.place ?? anchor });
    case "selected":
      return { ...state, position: ANCHORED, anchor: event.place ?? anchor, holding: true };
    case "deselected":
      return state.holding ? touched({ ...state, holding: false }) : state;
    case "settled":
      return event.atEnd && mayFollowAgain(state) ? following(state) : state;
    case "sought":
      return seeking({ ...state, anchor: event.from ?? anchor }, event.goal);
    case "reached":
      return position.mode === "seeking" && position.goal === event.goal ? { ...state, anchor: event.place } : state;
    case "collapsed":
      // The row whose answer was being read comes to the top.
      if (!anchor) return state;
      return { ...state, position: ANCHORED, anchor: { key: anchor.key, offset: Math.min(anchor.offset, 0) } };
    case "jumpedToEnd":
      return following({ ...state, holding: false, beforeFilter: undefined });
    case "filtered":
      return filtered(state);
    case "unfiltered":
      return unfiltered(state);
    case "focused":
      return { ...state, active: event.key };
    case "activeAt":
      return { ...state, activeIndex: event.index };
    case "activeLeft":
      return activeLeft(state, event.keys);
  }
}

/** Where to scroll to, from `scrollTop`, so that a range is aligned in a window of some height. */
export function aligned(align: Goal["align"], start: number, end: number, scrollTop: number, height: number): number {
  switch (align) {
    case "start":
      return start;
    case "end":
      return Math.max(end - height, Math.min(scrollTop, start));
    case "nearest":
      return Math.min(start, Math.max(scrollTop, end - height));
    case "match": {
      // The top of the window may be under the turn's prompt, which stays in sight.
      const isInSight = start >= scrollTop + height / 4 && end <= scrollTop + height;
      return isInSight ? scrollTop : start - height / 2;
    }
  }
}

function following(state: ScrollState): ScrollState {
  return { ...state, position: FOLLOWING, anchor: undefined };
}

function touched(state: ScrollState): ScrollState {
  return { ...state, touches: state.touches + 1 };
}

function seeking(state: ScrollState, goal: Goal): ScrollState {
  return touched({ ...state, position: { mode: "seeking", goal }, active: goal.focus ? goal.key : state.active });
}

function mayFollowAgain({ sticksToEnd, holding, beforeFilter, position }: ScrollState): boolean {
  const showsMatch = position.mode === "seeking" && position.goal.align === "match";
  return sticksToEnd && !holding && !beforeFilter && !showsMatch;
}

function scrolled(state: ScrollState, { movedUp, atEnd, top }: ScrollEvent & { type: "scrolled" }): ScrollState {
  // A list that shrinks, or a window that grows, also moves up to the end.
  const staysAtEnd = state.position.mode === "following" && (atEnd || !movedUp);
  const reachesEnd = atEnd && !movedUp && !state.holding && !state.beforeFilter;
  return staysAtEnd || reachesEnd ? following(state) : { ...state, position: ANCHORED, anchor: top };
}

/** A filter starts at its first match. */
function filtered(state: ScrollState): ScrollState {
  const { anchor, active, position } = state;
  const beforeFilter = state.beforeFilter ?? { anchor, active, following: position.mode === "following" };
  return { ...state, position: ANCHORED, anchor: undefined, beforeFilter };
}

/** Clearing the filter stays at the row that was chosen under it, or else goes back to where the list was. */
function unfiltered(state: ScrollState): ScrollState {
  const { beforeFilter, active, position } = state;
  if (!beforeFilter) return state;
  const cleared = { ...state, beforeFilter: undefined };
  if (position.mode === "seeking" && position.goal.align === "match" && position.goal.focus) return cleared;
  if (active && active !== beforeFilter.active) return seeking(cleared, { key: active, align: "start" });
  return beforeFilter.following ? following(cleared) : { ...cleared, position: ANCHORED, anchor: beforeFilter.anchor };
}

/** The keyboard goes to the item that stood before it, such as the group that was closed. */
function activeLeft(state: ScrollState, keys: string[]): ScrollState {
  const gone = { ...state, activeIndex: -1 };
  const neighbour = keys[Math.max(0, Math.min(state.activeIndex, keys.length) - 1)];
  if (state.activeIndex < 0 || neighbour === undefined) return gone;
  return seeking(gone, { key: neighbour, align: "nearest", focus: true });
}
