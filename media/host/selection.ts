import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

// Asking for the selection forces a layout, so it is asked only while there is one.
let selecting = false;
document.addEventListener("selectionchange", () => (selecting = getSelection()?.isCollapsed === false));

/** A value that stands still while text inside an element is selected, so that an update cannot drop the selection. */
export function useHeldWhileSelected<T>(value: T, element: RefObject<HTMLElement | null>): T {
  const held = useRef(value);
  const [, release] = useState(0);
  const isSelected = () => Boolean(selecting && element.current && getSelection()?.containsNode(element.current, true));
  if (held.current === undefined || !isSelected()) held.current = value;
  const behind = held.current !== value;
  useEffect(() => {
    const check = () => isSelected() || release((count) => count + 1);
    if (behind) document.addEventListener("selectionchange", check);
    return () => document.removeEventListener("selectionchange", check);
  }, [behind]);
  return held.current;
}
