import { createContext } from "preact";
import type { OfWork } from "../../extension/shared/protocol";

/** What the parts of an open turn, or of a subagent in it, have in common. */
export interface Scope {
  /** Begins the key of every fold and answer inside. */
  id: string;
  params: OfWork;
  version: unknown;
  running: boolean;
  /** Says that something masked is on show, so that the turn offers to reveal it. */
  foundSecrets: () => void;
}

export const ScopeContext = createContext<Scope>(null as never);
