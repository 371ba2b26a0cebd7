// The keys of VS Code's own trees.
import type { Item } from "./items";

export type Move = { to: number; align?: "end" } | { open: boolean } | { pages: 1 | -1 } | undefined;

export interface View {
  items: Item[];
  isOpen: (item: Item) => boolean;
  /** How many items fit on screen. */
  page: number;
  /** Whether the item that has the keyboard goes on beyond the top of the screen, and beyond its bottom. */
  cutAbove: boolean;
  cutBelow: boolean;
}

export function moveFor(key: string, index: number, view: View): Move {
  const { items, isOpen } = view;
  const item = items[index];
  const open = item !== undefined && isOpen(item);
  const to = (wanted: number) => ({ to: Math.max(0, Math.min(items.length - 1, wanted)) });
  switch (key) {
    case "ArrowDown":
      return to(index + 1);
    case "ArrowUp":
      return to(index - 1);
    case "PageDown":
      return view.cutBelow ? { pages: 1 } : to(pageFrom(index, 1, view));
    case "PageUp":
      return view.cutAbove ? { pages: -1 } : { ...to(pageFrom(index, -1, view)), align: "end" };
    case "Home":
      return to(0);
    case "End":
      return to(Infinity);
    case "Enter":
    case " ":
      return { open: !open };
    case "ArrowRight":
      return open ? to(item.kind === "rewound" ? index + 1 : index) : { open: true };
    case "ArrowLeft": {
      const group = item?.kind === "turn" && item.group;
      return open ? { open: false } : to(group ? items.findIndex((other) => other.key === group) : index);
    }
    default:
      return undefined;
  }
}

/** A page further on, or the first open item on the way, so that no answer is skipped. */
function pageFrom(index: number, direction: 1 | -1, { items, isOpen, page }: View): number {
  for (let steps = 1; steps < page; steps++) {
    const item = items[index + direction * steps];
    if (item && isOpen(item)) return index + direction * steps;
  }
  return index + direction * page;
}
