import type { JSX } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { Excerpt, Step } from "../../extension/shared/protocol";
import { counted } from "../../extension/shared/words";
import { useRequest } from "../host/requests";
import { useHeldWhileSelected } from "../host/selection";
import { Copy, Failure, Fold, Icon, Link } from "../controls";
import { Inline, Markup } from "./Markup";
import { ScopeContext } from "./scope";
import { post } from "../host/shell";
import { StepLine } from "./StepLine";
import { TurnBody } from "./Turn";

const PAGE = 100;
const MOST = 2000;
const NOTICES = { error: ["error", "API error: "], interrupted: ["debug-stop", ""], nudge: ["bell", ""] } as const;

/** The inside of a fold, a page at a time. It opens at the first match. */
export function Steps({ fold }: { fold: "thinking" | "earlier" }): JSX.Element {
  const { params, version, foundSecrets } = useContext(ScopeContext);
  const [range, setRange] = useState<{ start: number | null; count: number }>({ start: null, count: PAGE });
  const element = useRef<HTMLDivElement>(null);
  const { value, error } = useRequest("steps", { ...params, fold, ...range }, { version });
  const page = useHeldWhileSelected(value, element);
  useEffect(() => {
    if (page?.hasSecrets) foundSecrets();
  }, [page]);
  const [start, count] = [page?.start ?? 0, page?.steps.length ?? 0];
  const later = (page?.total ?? 0) - start - count;
  const show = (from: number) => setRange({ start: Math.max(0, from), count: Math.min(count + PAGE, MOST) });
  return (
    <div ref={element} class={fold}>
      {start > 0 && (
        <p class="more">
          <Link act={() => show(start - PAGE)}>Show more of {counted(start, "earlier step")}</Link>
        </p>
      )}
      {page?.steps.map((step) =>
        step.kind === "call" ? (
          <Call key={`call ${String(step.index)}`} step={step} />
        ) : (
          <Segment key={step.index} step={step} />
        ),
      )}
      {later > 0 && (
        <p class="more">
          <Link act={() => show(count < MOST ? start : start + PAGE)}>Show more of {counted(later, "later step")}</Link>
        </p>
      )}
      <Failure error={error} />
    </div>
  );
}

export function Segment({ step }: { step: Step }): JSX.Element {
  const { params } = useContext(ScopeContext);
  const { kind, index, html = "" } = step;
  if (kind === "output") return <Output excerpt={{ html, cut: step.cut === true }} part="segment" index={index} />;
  if (kind === "text" || kind === "thinking" || kind === "call") {
    return <Markup class={kind} html={html} part={{ ...params, part: "segment", index }} />;
  }
  const [icon, label] = NOTICES[kind];
  return (
    <p class={`sign ${kind}`}>
      <Icon name={icon} />
      <Inline html={html.startsWith("API Error") ? html : label + html} />
    </p>
  );
}

function Call({ step }: { step: Step }): JSX.Element {
  const scope = useContext(ScopeContext);
  const id = `${scope.id}/call ${String(step.index)}`;
  const below = { ...scope, id, params: { ...scope.params, path: [...(scope.params.path ?? []), step.index] } };
  return (
    <Fold
      id={id}
      open={step.matched}
      label={
        <StepLine name={step.name} outcome={step.outcome} running={scope.running}>
          <Inline class="target" html={step.html ?? ""} />
        </StepLine>
      }
    >
      {step.subagent ? (
        <ScopeContext.Provider value={below}>
          <TurnBody class="subagent" footer={({ cost }) => <p class="quiet">{cost.join(" · ")}</p>} />
        </ScopeContext.Provider>
      ) : (
        <CallDetail index={step.index} />
      )}
    </Fold>
  );
}

function CallDetail({ index }: { index: number }): JSX.Element {
  const { params, version, foundSecrets } = useContext(ScopeContext);
  const { value, error } = useRequest("call", { ...params, index }, { version });
  useEffect(() => {
    if (value?.hasSecrets) foundSecrets();
  }, [value]);
  return (
    <>
      {value && <Output excerpt={value.input} part="input" index={index} />}
      {value && <Output excerpt={value.output} part="output" index={index} />}
      {value?.trouble && <p class="error">Its subagent cannot be shown: {value.trouble}.</p>}
      <Failure error={error} />
    </>
  );
}

function Output(props: { excerpt: Excerpt; part: "input" | "output" | "segment"; index: number }): JSX.Element {
  const { params, number } = useContext(ScopeContext);
  const { session, turn, path, reveal } = params;
  const part = { session, turn, path, reveal, part: props.part, index: props.index };
  const name = props.part === "input" ? "Input" : "Output";
  if (!props.excerpt.html) return <></>;
  return (
    <div class="output" role="group" aria-label={name}>
      <Copy icon="copy" label={`Copy ${name}`} part={part} />
      <Markup html={props.excerpt.html} part={part} />
      {props.excerpt.cut && <Link act={() => post({ type: "openText", part, number })}>Open All {name}</Link>}
    </div>
  );
}
