import { createContext } from "preact";
import type { TurnParams } from "../../extension/shared/protocol";

/** What the parts of an open turn, or of a subagent in it, have in common. */
export interface Scope {
  /** Begins the key of every fold inside. */
  id: string;
  params: TurnParams;
  /** The turn's number, for the names of editors. */
  number?: number;
  /** Changes whenever the turn may have. */
  version: string;
  running: boolean;
  /** Says that something masked is on show, so that the turn offers to reveal it. */
  foundSecrets: () => void;
}

export const ScopeContext = createContext<Scope>(null as never);
