// TanStack Virtual as a hook. It says which items to draw and where, and leaves the scrolling to `scrolling.ts`.
import {
  defaultRangeExtractor,
  observeElementOffset,
  observeElementRect,
  type VirtualItem,
  Virtualizer,
  type VirtualizerOptions,
} from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useCallback, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Item } from "./items";

export type Virtual = Virtualizer<HTMLElement, HTMLElement>;

const OPEN_ROW = 140;

interface Layout {
  /** Items at these indexes stay in the page when they scroll away, and so keep their focus or selection. */
  kept: number[];
  rowHeight: number;
  startAtEnd: boolean;
  /** Room above the first item, for those that have not come yet. */
  room: number;
  filter?: string;
}

export function useVirtual(
  scroller: RefObject<HTMLElement | null>,
  items: Item[],
  isOpen: (item: Item) => boolean,
  { kept, rowHeight, startAtEnd, room, filter }: Layout,
): Virtual {
  const [, redraw] = useState(0);
  const options: VirtualizerOptions<HTMLElement, HTMLElement> = {
    count: items.length,
    overscan: 4,
    initialRect: { width: innerWidth, height: innerHeight },
    initialOffset: startAtEnd ? room + items.length * rowHeight : 0,
    paddingStart: room,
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
  const firstOfNewest = !room && virtual.options.paddingStart ? virtual.measurementsCache[0] : undefined;
  virtual.setOptions(options);
  if (firstOfNewest) keepInRange(virtual, items, firstOfNewest);
  // A new filter takes the list to its start. The items at the old place need not be drawn first.
  const lastFilter = useRef(filter);
  if (filter && filter !== lastFilter.current) virtual.scrollOffset = 0;
  lastFilter.current = filter;
  useLayoutEffect(() => virtual._didMount(), []);
  useLayoutEffect(() => virtual._willUpdate());
  useLayoutEffect(() => {
    // An item that had a compaction at its foot has lost it.
    for (const element of firstOfNewest ? virtual.elementsCache.values() : []) {
      if (element.isConnected) virtual.resizeItem(virtual.indexFromElement(element), element.offsetHeight);
    }
  });
  return virtual;
}

/** The earlier items have come. Until the list has scrolled past them, it would draw those and drop the ones on screen. */
function keepInRange(virtual: Virtual, items: Item[], { key, start }: VirtualItem): void {
  virtual.getTotalSize(); // Brings the measurements up to date.
  const now = virtual.measurementsCache[items.findLastIndex((item) => item.key === key)];
  if (now) virtual.scrollOffset = Math.max(0, (virtual.scrollOffset ?? 0) + now.start - start);
}

export function isAtEnd(element: HTMLElement): boolean {
  return element.scrollHeight - element.scrollTop - element.clientHeight < 4;
}
