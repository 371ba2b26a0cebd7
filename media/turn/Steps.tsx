import type { JSX } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Excerpt, Step } from "../../extension/shared/protocol";
import { counted } from "../../extension/shared/words";
import { useRequest } from "../host/requests";
import { useHeldWhileSelected } from "../host/selection";
import { Copy, Failure, Fold, Icon, Link } from "../controls";
import { Effort } from "./Cost";
import { Inline, Markup } from "./Markup";
import { ScopeContext } from "./scope";
import { post } from "../host/shell";
import { StepLine } from "./StepLine";
import { TurnBody } from "./Turn";

const PAGE = 40;
const MOST = 2000;
const NOTICES = { error: ["error", "Error: "], interrupted: ["debug-pause", ""], nudge: ["bell", ""] } as const;

interface Props {
  fold: "thinking" | "earlier";
  /** The chapters and runs that lead down to these steps. */
  groups?: number[];
}

/** The inside of a fold, a chapter or a run, a page at a time. It opens at the first match. */
export function Steps({ fold, groups = [] }: Props): JSX.Element {
  const { params, version, foundSecrets } = useContext(ScopeContext);
  const [range, setRange] = useState<{ start: number; count: number; aim: string }>();
  const element = useRef<HTMLDivElement>(null);
  // The page that the user went to lapses when there is another match to show.
  const aim = JSON.stringify([params.match, params.place, params.call]);
  const { start: from = null, count: most = PAGE } = range?.aim === aim ? range : {};
  const { value, error } = useRequest("steps", { ...params, fold, groups, start: from, count: most }, { version });
  const page = useHeldWhileSelected(value, element);
  useEffect(() => {
    if (page?.hasSecrets) foundSecrets();
  }, [page]);

  const [start, count] = [page?.start ?? 0, page?.steps.length ?? 0];
  const later = (page?.total ?? 0) - start - count;
  const firstRevealed = useRef<number | undefined>(undefined);
  const show = (wanted: number, revealed: number) => {
    firstRevealed.current = Math.max(0, revealed);
    setRange({ start: Math.max(0, wanted), count: Math.min(count + PAGE, MOST), aim });
  };
  // The last "Show more" takes its own button away, and the keyboard goes to the first step that it revealed.
  useLayoutEffect(() => {
    if (firstRevealed.current === undefined) return;
    const step = element.current?.querySelectorAll<HTMLElement>(":scope > :not(.more)")[firstRevealed.current - start];
    firstRevealed.current = undefined;
    if (!step || document.activeElement !== document.body) return;
    const control = step.querySelector<HTMLElement>(".fold-label") ?? Object.assign(step, { tabIndex: -1 });
    control.focus({ preventScroll: true });
  }, [start, count]);

  return (
    <div ref={element} class={`${fold}-steps`}>
      {start > 0 && (
        <p class="more">
          <Link act={() => show(start - PAGE, start - PAGE)}>Show more of {counted(start, "earlier step")}</Link>
        </p>
      )}
      {page?.steps.map((step) => {
        const key = `${step.kind} ${String(step.index)}`;
        if (step.kind === "chapter" || step.kind === "run") return <Group key={key} {...{ step, groups }} />;
        return step.kind === "call" ? <Call key={key} step={step} /> : <Segment key={key} step={step} />;
      })}
      {later > 0 && (
        <p class="more">
          <Link act={() => show(count < MOST ? start : start + PAGE, start + count)}>
            Show more of {counted(later, "later step")}
          </Link>
        </p>
      )}
      <Failure error={error} />
    </div>
  );
}

function Group({ step, groups }: { step: Step; groups: number[] }): JSX.Element {
  const { id } = useContext(ScopeContext);
  const inside = [...groups, step.index];
  const label = (
    <>
      <Inline class="said" html={step.html ?? ""} />
      <Failures count={step.failures} />
      {step.kind === "chapter" && !step.failures && (
        <span class="size" title={counted(step.size ?? 0, "step")}>
          {step.size}
        </span>
      )}
    </>
  );
  return (
    <Fold
      id={`${id}/${step.kind} ${inside.join(" ")}`}
      class={step.kind}
      title={step.title}
      open={step.matched}
      label={label}
    >
      <Steps fold="earlier" groups={inside} />
    </Fold>
  );
}

export function Failures({ count }: { count?: number }): JSX.Element | null {
  if (!count) return null;
  return (
    <span class="outcome failed" title={`${counted(count, "call")} failed`}>
      {count} failed
      <Icon name="error" />
    </span>
  );
}

export function Segment({ step }: { step: Step }): JSX.Element {
  const { params } = useContext(ScopeContext);
  const { kind, index, html = "" } = step;
  if (kind === "output") return <Output excerpt={{ html, cut: step.cut === true }} part="segment" index={index} />;
  if (kind !== "error" && kind !== "interrupted" && kind !== "nudge") {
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
      open={step.matched && !step.sought}
      title={step.title}
      class={step.sought ? "sought" : step.outcome}
      label={
        <StepLine name={step.name} outcome={step.outcome} folder={step.folder} running={scope.running}>
          <Inline html={step.html ?? ""} />
        </StepLine>
      }
    >
      {(!step.subagent || step.holdsHit) && <CallDetail index={step.index} />}
      {step.subagent && (
        <ScopeContext.Provider value={below}>
          <TurnBody
            class="subagent"
            footer={({ effort, cost }) => (
              <p class="quiet">
                <Effort words={effort} cost={cost} />
              </p>
            )}
          />
        </ScopeContext.Provider>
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
