import { createContext } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { save, saved } from "./host/shell";

export interface Folds {
  isOpen: (key: string, otherwise?: boolean) => boolean;
  set: (key: string, open: boolean) => void;
  /** Forget that the user closed a row or anything in it, which might hide a match. */
  forget: (key: string) => void;
  /** Open a row, and close the one that was visited before, unless the user had that open or has used it since. */
  visit: (key: string) => void;
  collapse: (keys: string[]) => void;
  /** Changes whenever a fold does. */
  version: number;
}

export const FoldsContext = createContext<Folds>(null as never);

/** What the user has opened and closed. Each filter has folds of its own, so that clearing it brings back the old. */
export function useFolds(session: string, query: string): Folds {
  const lasting = useMemo(() => new Map(saved(session).folds), [session]);
  const passing = useMemo(() => new Map<string, boolean>(), [query]);
  const [version, setVersion] = useState(0);
  const folds = useRef(lasting);
  folds.current = query ? passing : lasting;
  const visited = useRef<string | undefined>(undefined);
  const changed = () => {
    save(session, { folds: [...lasting] });
    setVersion((old) => old + 1);
  };
  return useMemo(
    () => ({
      version,
      isOpen: (key, otherwise = false) => folds.current.get(key) ?? otherwise,
      set: (key, open) => {
        if (visited.current && key.startsWith(visited.current)) visited.current = undefined;
        folds.current.set(key, open);
        changed();
      },
      forget: (key) => {
        for (const [inner, open] of folds.current) if (!open && inner.startsWith(key)) folds.current.delete(inner);
        changed();
      },
      visit: (key) => {
        if (visited.current) lasting.delete(visited.current);
        visited.current = lasting.get(key) ? undefined : key;
        lasting.set(key, true);
        changed();
      },
      collapse: (keys) => {
        folds.current.clear();
        for (const key of keys) folds.current.set(key, false);
        changed();
      },
    }),
    [version, query],
  );
}
