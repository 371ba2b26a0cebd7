// TanStack Virtual as a hook. It says which items to draw and where, and leaves the scrolling to `scrolling.ts`.
import {
  defaultRangeExtractor,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
  type VirtualizerOptions,
} from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useCallback, useLayoutEffect, useState } from "preact/hooks";
import type { Item } from "./items";

export type Virtual = Virtualizer<HTMLElement, HTMLElement>;

const OPEN_ROW = 140;

/** Items at the `kept` indexes stay in the page when they scroll away, and so keep their focus or selection. */
export function useVirtual(
  scroller: RefObject<HTMLElement | null>,
  items: Item[],
  isOpen: (item: Item) => boolean,
  { kept, rowHeight, startAtEnd }: { kept: number[]; rowHeight: number; startAtEnd: boolean },
): Virtual {
  const [, redraw] = useState(0);
  const options: VirtualizerOptions<HTMLElement, HTMLElement> = {
    count: items.length,
    overscan: 4,
    initialRect: { width: innerWidth, height: innerHeight },
    initialOffset: startAtEnd ? items.length * rowHeight : 0,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => items[index]?.key ?? index, [items]),
    estimateSize: (index) => (items[index] && isOpen(items[index]) ? OPEN_ROW : rowHeight),
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) =>
        [...new Set([...defaultRangeExtractor(range), ...kept])]
          .filter((index) => index >= 0 && index < range.count)
          .sort((a, b) => a - b),
      [kept.join()],
    ),
    observeElementRect,
    observeElementOffset,
    scrollToFn: () => undefined,
    onChange: () => redraw((old) => old + 1),
  };
  const [virtual] = useState(() => new Virtualizer(options));
  virtual.shouldAdjustScrollPositionOnItemSizeChange = () => false;
  virtual.setOptions(options);
  useLayoutEffect(() => virtual._didMount(), []);
  useLayoutEffect(() => virtual._willUpdate());
  return virtual;
}

export function isAtEnd(element: HTMLElement): boolean {
  return element.scrollHeight - element.scrollTop - element.clientHeight < 4;
}
