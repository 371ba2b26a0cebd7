// Where the list is and where it is going, as a pure reducer.

/** An item, and how many pixels of it are scrolled past. */
export interface Place {
  key: string;
  offset: number;
}

export interface Goal {
  key: string;
  /** Without one, the list scrolls only as far as it must to show the item. */
  offset?: number;
  focus?: boolean;
  /** Go on to the item's first match, once that has loaded. */
  match?: boolean;
}

export type Position =
  | { mode: "following" } // At the end, and staying there as rows arrive.
  | { mode: "anchored" } // Where the user left it.
  | { mode: "seeking"; goal: Goal }; // Waiting for an item to be in the list, to scroll to it.

export interface ScrollState {
  /** Whether a list that comes to rest at its end follows again. A reader's does so only when scrolled there. */
  sticksToEnd: boolean;
  position: Position;
  /** The first item on screen, unless the list is following. */
  top?: Place;
  scrollTop: number;
  /** The item that has the keyboard, and its last known index. */
  active?: string;
  activeIndex: number;
  /** Counts the user's moves. A while after each, the page is to send `settled`. */
  touches: number;
  beforeFilter?: { top?: Place; active?: string };
}

export type ScrollEvent =
  | { type: "scrolled"; scrollTop: number; atEnd: boolean; top?: Place }
  | { type: "touched" } // The user opened or closed something.
  | { type: "settled"; atEnd: boolean }
  | { type: "sought" | "arrived"; goal: Goal }
  | { type: "jumpedToEnd" | "filtered" | "unfiltered" | "firstItemChanged" }
  | { type: "focused"; key: string }
  | { type: "activeAt"; index: number }
  | { type: "activeLeft"; keys: string[] }; // The item with the keyboard is not among the list's `keys` any more.

const FOLLOWING: Position = { mode: "following" };
const ANCHORED: Position = { mode: "anchored" };

export function initialScroll(sticksToEnd: boolean, top?: Place, active?: string): ScrollState {
  const state = { sticksToEnd, top, scrollTop: 0, active, activeIndex: -1, touches: 0 };
  if (top) return { ...state, position: { mode: "seeking", goal: top } };
  return { ...state, position: sticksToEnd ? FOLLOWING : ANCHORED };
}

export function nextScroll(state: ScrollState, event: ScrollEvent): ScrollState {
  const { position } = state;
  switch (event.type) {
    case "scrolled":
      return scrolled(state, event);
    case "touched":
      // What the user opens stays where it is, also if it grows.
      return { ...state, position: ANCHORED, touches: state.touches + 1 };
    case "settled":
      return event.atEnd && state.sticksToEnd && position.mode === "anchored" ? following(state) : state;
    case "sought":
      return seeking(state, event.goal);
    case "arrived":
      return position.mode === "seeking" && position.goal === event.goal ? { ...state, position: ANCHORED } : state;
    case "jumpedToEnd":
      return following(state);
    case "filtered":
      // A filter starts at its newest match.
      return following({ ...state, beforeFilter: state.beforeFilter ?? { top: state.top, active: state.active } });
    case "unfiltered":
      return unfiltered(state);
    case "firstItemChanged":
      // Rows that come or go above the screen must not move what is on it.
      if (position.mode !== "anchored" || !state.top || state.beforeFilter) return state;
      return { ...state, position: { mode: "seeking", goal: state.top } };
    case "focused":
      return { ...state, active: event.key };
    case "activeAt":
      return { ...state, activeIndex: event.index };
    case "activeLeft":
      return activeLeft(state, event.keys);
  }
}

function following(state: ScrollState): ScrollState {
  return { ...state, position: FOLLOWING, top: undefined };
}

function seeking(state: ScrollState, goal: Goal): ScrollState {
  const active = goal.focus ? goal.key : state.active;
  return { ...state, position: { mode: "seeking", goal }, active, touches: state.touches + 1 };
}

function scrolled(state: ScrollState, { scrollTop, atEnd, top }: ScrollEvent & { type: "scrolled" }): ScrollState {
  // Content can grow between our own scrolling and its event, so only a move upwards leaves the end.
  const movedUp = scrollTop < state.scrollTop;
  const moved = { ...state, scrollTop };
  switch (state.position.mode) {
    case "following":
      return movedUp && !atEnd ? { ...moved, position: ANCHORED, top } : moved;
    case "anchored":
      return atEnd && !movedUp ? following(moved) : { ...moved, top };
    case "seeking":
      return { ...moved, top };
  }
}

/** Clearing the filter goes to the row that was chosen under it, or else back to where the list was. */
function unfiltered(state: ScrollState): ScrollState {
  const { beforeFilter, active } = state;
  if (!beforeFilter) return state;
  const cleared = { ...state, beforeFilter: undefined };
  if (state.position.mode === "seeking") return cleared;
  if (active && active !== beforeFilter.active) return seeking(cleared, { key: active, offset: 0 });
  return beforeFilter.top ? seeking(cleared, beforeFilter.top) : following(cleared);
}

/** The keyboard goes to the item that stood before it, such as the group that was closed. */
function activeLeft(state: ScrollState, keys: string[]): ScrollState {
  const gone = { ...state, activeIndex: -1 };
  const neighbour = keys[Math.max(0, Math.min(state.activeIndex, keys.length) - 1)];
  if (state.activeIndex < 0 || neighbour === undefined || state.position.mode === "seeking") return gone;
  return seeking(gone, { key: neighbour, focus: true });
}
