// Money, wherever the page shows it.
import { createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { CostInfo } from "../../extension/shared/protocol";

export const ShowsCost = createContext(true);

/** Nothing while the setting hides money, or where no model has a price. */
export function useAmount(cost?: CostInfo): string {
  return (useContext(ShowsCost) && cost?.amount) || "";
}

export function useCostTooltip(cost?: CostInfo, first?: string): string {
  return [first, cost?.split, useContext(ShowsCost) && cost?.note].filter(Boolean).join("\n");
}

/** A turn's time, models, context and cost. */
export function Effort({ words, cost }: { words: string[]; cost?: CostInfo }): JSX.Element {
  return <span title={useCostTooltip(cost)}>{[...words, useAmount(cost)].filter(Boolean).join(" · ")}</span>;
}
