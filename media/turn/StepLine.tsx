import type { ComponentChildren, JSX } from "preact";
import type { Step } from "../../extension/shared/protocol";

const OUTCOMES = {
  ok: ["check", "done"],
  failed: ["error", "failed"],
  refused: ["circle-slash", "refused"],
  interrupted: ["debug-stop", "interrupted"],
  unrecorded: ["", ""],
  pending: ["circle-outline", "no result"],
} as const;

interface Props extends Pick<Step, "name" | "outcome"> {
  running: boolean;
  /** Its target. */
  children: ComponentChildren;
}

/** A tool call on one line. */
export function StepLine({ name, outcome = "ok", running, children }: Props): JSX.Element {
  const [icon, label] = outcome === "pending" && running ? ["ellipsis", "running"] : OUTCOMES[outcome];
  return (
    <>
      <span class="tool">{name}</span>
      {children}
      {icon && (
        <span class={`outcome ${outcome}`}>
          {icon !== "check" && label}
          <i class={`codicon codicon-${icon}`} role="img" aria-label={label} />
        </span>
      )}
    </>
  );
}
