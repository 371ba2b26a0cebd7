// Which session, and which turn, a command is about.
import type { TurnName } from "../shared/messages";
import type { Readers } from "../views/readers";
import type { Sidebar } from "../views/sidebar";

export interface Subject {
  session: string;
  turn?: TurnName;
}

/**
 * The page passes an id and perhaps a turn, and a context menu one object with both. From the Command Palette
 * there is nothing, and then it is about the active tab's session, or else the sidebar's.
 */
export function subjectOf([first, second]: unknown[], sidebar: Sidebar, readers: Readers): Subject {
  if (typeof first === "string") return { session: first, turn: isTurnName(second) ? second : undefined };
  if (typeof first === "object" && first !== null && "session" in first && typeof first.session === "string") {
    return { session: first.session, turn: "turn" in first && isTurnName(first.turn) ? first.turn : undefined };
  }
  const { active } = readers;
  return active ? { session: active.session, turn: active.only } : { session: sidebar.session() };
}

function isTurnName(given: unknown): given is TurnName {
  return typeof given === "object" && given !== null && "key" in given;
}
