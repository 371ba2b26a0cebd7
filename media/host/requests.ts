// Answers from the sidecar, as hooks.
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PageRequest } from "../../extension/shared/messages";
import type { Requests } from "../../extension/shared/protocol";
import { ask } from "./shell";

export interface Answer<T> {
  value?: T;
  error?: string;
}

const KEPT = 400;
/** A row that scrolls back into view has its old body at once, so that its height does not jump. */
const kept = new Map<string, { question: string; value: unknown }>();

export function forgetAnswers(): void {
  kept.clear();
}

/**
 * Asks again whenever the parameters or the `version` change, and gives the last answer meanwhile. One request is
 * under way at a time, so a burst of changes costs two. `slot` names the answer among all that are kept.
 */
export function useAnswer<M extends PageRequest>(
  slot: string,
  method: M,
  params: Requests[M][0] | undefined,
  version: unknown,
): Answer<Requests[M][1]> {
  const key = `${slot} ${method} ${String(params && "reveal" in params && params.reveal)}`;
  const question = params && JSON.stringify([params, version]);
  const [settled, setSettled] = useState<{ question?: string; error?: string }>({});
  const busy = useRef(false);
  const shown = useRef<unknown>(undefined);

  useLayoutEffect(() => {
    if (!params || !question || busy.current || kept.get(key)?.question === question) return;
    if (settled.question === question && settled.error) return;
    busy.current = true;
    const settle = (error?: string) => {
      busy.current = false;
      setSettled({ question, error });
    };
    ask(method, params).then(
      (value) => {
        kept.delete(key);
        kept.set(key, { question, value });
        if (kept.size > KEPT) kept.delete(kept.keys().next().value ?? "");
        settle();
      },
      (error: unknown) => settle((error as Error).message),
    );
  }, [question, settled]);

  shown.current = params && (kept.get(key)?.value ?? shown.current);
  return { value: shown.current as Requests[M][1] | undefined, error: params && settled.error };
}

// Asking for the selection forces a layout, so it is asked only while there is one.
let selecting = false;
document.addEventListener("selectionchange", () => (selecting = getSelection()?.isCollapsed === false));

/** A value that stands still while text inside an element is selected, so that an update cannot drop the selection. */
export function useHeld<T>(value: T, element: RefObject<HTMLElement | null>): T {
  const held = useRef(value);
  const [, release] = useState(0);
  const isSelected = () => Boolean(selecting && element.current && getSelection()?.containsNode(element.current, true));
  if (held.current === undefined || !isSelected()) held.current = value;
  const behind = held.current !== value;
  useEffect(() => {
    const check = () => isSelected() || release(Math.random());
    if (behind) document.addEventListener("selectionchange", check);
    return () => document.removeEventListener("selectionchange", check);
  }, [behind]);
  return held.current;
}

/** The time, renewed every so often. With no period it stands still. */
export function useNow(period?: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = period ? setInterval(() => setNow(Date.now()), period) : undefined;
    return () => clearInterval(timer);
  }, [period]);
  return now;
}
