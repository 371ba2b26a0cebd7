import type { ComponentChildren, JSX } from "preact";
import type { Step } from "../../extension/shared/protocol";
import { Icon } from "../controls";

const OUTCOMES = {
  ok: ["", ""],
  failed: ["error", "failed"],
  refused: ["circle-slash", "refused"],
  interrupted: ["debug-pause", "interrupted"],
  unrecorded: ["", ""],
  pending: ["circle-outline", "no result"],
} as const;

interface Props extends Pick<Step, "name" | "outcome" | "folder"> {
  running: boolean;
  /** Its target. Of a file, the name alone. */
  children: ComponentChildren;
}

/** A tool call on one line. */
export function StepLine({ name, outcome = "ok", folder, running, children }: Props): JSX.Element {
  const [icon, label] = outcome === "pending" && running ? ["ellipsis", "running"] : OUTCOMES[outcome];
  return (
    <>
      <span class="tool">{name}</span>
      <span class="target" dir="auto">
        {children}
        {folder && <span class="folder"> {folder}</span>}
      </span>
      {icon && (
        <span class={`outcome ${outcome}`}>
          {label}
          <Icon name={icon} />
        </span>
      )}
    </>
  );
}
