import type { JSX, RefObject } from "preact";
import { counted } from "../../extension/shared/words";
import { Action } from "../controls";
import type { Found } from "./filter";

interface Props {
  input: RefObject<HTMLInputElement | null>;
  query: string;
  found?: Found;
  /** The match that was stepped to, from 0. */
  ordinal?: number;
  type: (query: string) => void;
  step: (direction: 1 | -1) => void;
  toList: () => void;
  prepare: () => void;
  /** Given while the last prompt is out of sight. */
  jumpToLatest?: () => void;
}

const MAX_QUERY = 1000;
const numbers = new Intl.NumberFormat();

/** Nothing here changes its height, or it would move the list. */
export function FilterBox({
  input,
  query,
  found,
  ordinal,
  type,
  step,
  toList,
  prepare,
  jumpToLatest,
}: Props): JSX.Element {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing || !["Escape", "ArrowDown", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape" && query) type("");
    else if (event.key === "Enter" && query) step(event.shiftKey ? -1 : 1);
    else toList();
  };
  const total = found && `${counted(found.matches, "match", "matches")} in ${counted(found.matching.length, "prompt")}`;
  return (
    <div class="tools">
      <div class="filter" role="search">
        <input
          ref={input}
          dir="auto"
          aria-label="Filter prompts and answers"
          placeholder="Filter prompts and answers"
          spellcheck={false}
          maxLength={MAX_QUERY}
          value={query}
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={onKeyDown}
          onFocus={prepare}
        />
        {found && found.matches > 0 && (
          <>
            <span class="ordinal" title={total}>
              {ordinal === undefined ? "" : `${numbers.format(ordinal + 1)}/`}
              {numbers.format(found.matches)}
            </span>
            <Action icon="arrow-up" label="Previous Match (Shift+Enter)" act={() => step(-1)} />
            <Action icon="arrow-down" label="Next Match (Enter)" act={() => step(1)} />
          </>
        )}
        {query && <Action icon="close" label="Clear Filter" act={() => type("")} />}
      </div>
      {jumpToLatest && !query && <Action icon="fold-down" label="Jump to Latest" act={jumpToLatest} />}
      <p class={found?.matches === 0 ? "count" : "count spoken"} role="status">
        {found?.matches === 0 ? "No matches in prompts or answers" : total}
      </p>
    </div>
  );
}
