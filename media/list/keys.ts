// The keys of VS Code's own trees.
import type { Item } from "./items";

export type Move = { to: number } | { open: boolean } | undefined;

export function moveFor(key: string, items: Item[], index: number, open: boolean, page: number): Move {
  const item = items[index];
  const to = (wanted: number) => ({ to: Math.max(0, Math.min(items.length - 1, wanted)) });
  switch (key) {
    case "ArrowDown":
      return to(index + 1);
    case "ArrowUp":
      return to(index - 1);
    case "PageDown":
      return to(index + page);
    case "PageUp":
      return to(index - page);
    case "Home":
      return to(0);
    case "End":
      return to(Infinity);
    case "Enter":
    case " ":
      return { open: !open };
    case "ArrowRight":
      return open ? to(index + Number(item?.kind === "rewound")) : { open: true };
    case "ArrowLeft": {
      const group = item?.kind === "turn" && item.group;
      return open ? { open: false } : to(group ? items.findIndex((other) => other.key === group) : index);
    }
    default:
      return undefined;
  }
}
