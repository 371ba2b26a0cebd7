import type { JSX } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { Body, WorkInfo } from "../../extension/shared/protocol";
import { counted } from "../../extension/shared/words";
import { useAnswer, useHeld, useNow } from "../host/answers";
import { Cards, Files, Images } from "./cards";
import { Action, Copy, Failure, Fold, Link } from "../controls";
import { Markup } from "./Markup";
import { ScopeContext } from "./scope";
import { command, post } from "../host/shell";
import { Segment, Steps } from "./Steps";

/** What to mark and unfold in a turn. */
export interface Aim {
  query: string;
  tools: boolean;
}

interface Props {
  id: string;
  session: string;
  turn: number;
  aim: Aim;
  images?: number;
  version: unknown;
  busy: boolean;
  running: boolean;
}

/** How long an answer waits for the steps above it, so that it does not move when they come. */
const WORK_WAIT_MS = 60;

export function Turn({ id, session, turn, aim, images, version, busy, running }: Props): JSX.Element {
  const [reveal, setReveal] = useState(false);
  const [secrets, setSecrets] = useState(false);
  const [unsettled, setUnsettled] = useState(false);
  // A result or a subagent's report can arrive without changing this turn's own lines.
  const now = useNow(busy && unsettled ? 1500 : undefined);
  const scope = {
    id,
    params: { session, turn, query: aim.query, tools: aim.tools, reveal },
    version: [version, unsettled && [busy, now]],
    running,
    foundSecrets: () => setSecrets(true),
  };
  const footer = (body: Body, work?: WorkInfo) => (
    <div class="footer">
      <span class="cost">
        {work?.cost.join(" · ")}{" "}
        {work?.commit && (
          <Link act={() => post({ type: "openText", part: { session, turn, part: "commit" } })}>
            commit {work.commit.slice(0, 7)}
          </Link>
        )}
      </span>
      <span class="actions">
        {secrets && (
          <Action
            icon={reveal ? "eye-closed" : "eye"}
            label={reveal ? "Mask" : "Reveal"}
            act={() => setReveal(!reveal)}
          />
        )}
        <Copy icon="comment" label="Copy Prompt" part={{ session, turn, part: "prompt" }} />
        {body.shown.some((step) => step.kind === "text") && (
          <Copy icon="copy" label="Copy Answer" part={{ session, turn, part: "answer" }} />
        )}
        <Action icon="open-preview" label="Open in Editor" act={() => command("openInEditor", session, turn)} />
        <Action icon="export" label="Export Turn" act={() => command("export", session, turn)} />
      </span>
    </div>
  );
  return (
    <ScopeContext.Provider value={scope}>
      <TurnBody class="body" {...{ images, footer }} onWork={(work) => setUnsettled(work.unsettled)} />
    </ScopeContext.Provider>
  );
}

interface BodyProps {
  class: string;
  images?: number;
  footer: (body: Body, work?: WorkInfo) => JSX.Element;
  onWork?: (work: WorkInfo) => void;
}

/** A turn, or a subagent: its prompt, its folds, its answer, and what it changed. */
export function TurnBody({ class: name, images, footer, onWork }: BodyProps): JSX.Element {
  const { id, params, version, running, foundSecrets } = useContext(ScopeContext);
  const element = useRef<HTMLDivElement>(null);
  const [answer, effort] = [useAnswer(id, "body", params, version), useAnswer(id, "work", params, version)];
  const [body, work] = [useHeld(answer.value, element), useHeld(effort.value, element)];
  const [waited, setWaited] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setWaited(true), WORK_WAIT_MS);
    return () => clearTimeout(timer);
  }, []);
  useEffect(() => {
    if (body?.hasSecrets === true || work?.hasSecrets === true) foundSecrets();
    if (work) onWork?.(work);
  }, [body, work]);

  return (
    <div ref={element} class={name}>
      {body && (work !== undefined || waited) && (
        <>
          <Prompt parts={body.prompt} />
          {Boolean(images) && <Images />}
          {body.thinking.size > 0 && (
            <Fold id={`${id}/thinking`} label="Thinking" open={body.thinking.matched}>
              <Steps fold="thinking" />
            </Fold>
          )}
          {work && work.earlier.size > 0 && (
            <Fold
              id={`${id}/earlier`}
              label={`Earlier steps (${String(work.earlier.size)})`}
              open={work.earlier.matched}
            >
              <Steps fold="earlier" />
            </Fold>
          )}
          {work && <Cards cards={work.cards} />}
          {body.shown.map((step) => (
            <Segment key={step.index} step={step} />
          ))}
          {!body.shown.length && !running && <p class="quiet">No answer.</p>}
          {work && !params.path && <Files files={work.files} />}
          {footer(body, work)}
        </>
      )}
      <Failure error={answer.error ?? effort.error} />
    </div>
  );
}

function Prompt({ parts }: { parts: Body["prompt"] }): JSX.Element | null {
  const { id, params } = useContext(ScopeContext);
  if (!parts.length) return null;
  return (
    <div class="prompt">
      {parts.map(({ html, pastedLines, matched }, index) => {
        const markup = <Markup key={index} html={html} part={{ ...params, part: "prompt", index }} />;
        const label = `Pasted text (${counted(pastedLines, "line")})`;
        return pastedLines ? (
          <Fold key={index} id={`${id}/paste ${String(index)}`} label={label} open={matched}>
            {markup}
          </Fold>
        ) : (
          markup
        );
      })}
    </div>
  );
}
