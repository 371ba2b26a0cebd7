import { useEffect, useState } from "preact/hooks";
import { post } from "./shell";

const LINGER_MS = 60_000;
const SIGNS = ["pointerdown", "pointermove", "wheel", "keydown"];

/**
 * Tells the shell whether the user is reading, so that the view is not taken away. They are while they filter or have
 * text selected, and for a minute after they last used the view if it is scrolled up or has a row open.
 */
export function useReading(query: string, scrolledOrOpen: boolean): void {
  const [present, setPresent] = useState(false);
  const [selected, setSelected] = useState(false);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const noteUse = () => {
      setPresent(true);
      clearTimeout(timer);
      timer = setTimeout(() => setPresent(false), LINGER_MS);
    };
    const listening = new AbortController();
    for (const sign of SIGNS) document.addEventListener(sign, noteUse, { passive: true, signal: listening.signal });
    document.addEventListener("selectionchange", () => setSelected(getSelection()?.isCollapsed === false), listening);
    return () => listening.abort();
  }, []);
  const reading = query !== "" || selected || (present && scrolledOrOpen);
  useEffect(() => post({ type: "reading", reading, query }), [reading, query]);
}
