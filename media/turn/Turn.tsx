import type { JSX } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { TurnName } from "../../extension/shared/messages";
import type { TurnInfo, TurnParams } from "../../extension/shared/protocol";
import { counted } from "../../extension/shared/words";
import { Effort } from "./Cost";
import { useRequest } from "../host/requests";
import { useHeldWhileSelected } from "../host/selection";
import { CardView } from "./cards";
import { Commit, Files } from "./Files";
import { Images } from "./Images";
import { Action, Copy, Failure, Fold, Link } from "../controls";
import { Markup } from "./Markup";
import { ScopeContext } from "./scope";
import { command, post } from "../host/shell";
import { Failures, Segment, Steps } from "./Steps";

/** What to mark and unfold in a turn. */
export type Highlight = Pick<TurnParams, "query" | "place" | "match" | "call">;

interface Props {
  id: string;
  session: string;
  name: TurnName;
  highlight: Highlight;
  images?: number;
  version: string;
  running: boolean;
}

export function Turn({ id, session, name, highlight, images, version, running }: Props): JSX.Element {
  const [reveal, setReveal] = useState(false);
  const [secrets, setSecrets] = useState(false);
  const { key: turn, number } = name;
  const scope = {
    id,
    params: { session, turn, ...highlight, reveal },
    number,
    version,
    running,
    foundSecrets: () => setSecrets(true),
  };
  const footer = ({ effort, cost, commit, shown }: TurnInfo) => (
    <div class="footer">
      <span class="cost">
        <Effort words={effort} cost={cost} />{" "}
        {commit && (
          <Link act={() => post({ type: "openText", part: { session, turn, part: "commit" }, number })}>
            commit {commit.slice(0, 7)}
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
        {shown.some((step) => step.kind === "text") && (
          <Copy icon="copy" label="Copy Answer" part={{ session, turn, part: "answer" }} />
        )}
        <Action icon="open-preview" label="Open in Editor" act={() => command("openInEditor", session, name)} />
        <Action icon="export" label="Export Turn" act={() => command("export", session, name)} />
      </span>
    </div>
  );
  return (
    <ScopeContext.Provider value={scope}>
      <TurnBody class="body" {...{ images, footer }} />
    </ScopeContext.Provider>
  );
}

interface BodyProps {
  class: string;
  images?: number;
  footer: (turn: TurnInfo) => JSX.Element;
}

/** A turn, or a subagent: its prompt, its folds, its answer, and what it changed. */
export function TurnBody({ class: name, images, footer }: BodyProps): JSX.Element {
  const { id, params, version, running, foundSecrets } = useContext(ScopeContext);
  const element = useRef<HTMLDivElement>(null);
  const { value, error } = useRequest("turn", params, { version });
  const turn = useHeldWhileSelected(value, element);
  useEffect(() => {
    if (turn?.hasSecrets) foundSecrets();
  }, [turn]);

  return (
    <div ref={element} class={name}>
      {turn && (
        <>
          <Prompt parts={turn.prompt} />
          {Boolean(images) && <Images />}
          {turn.thinking.size > 0 && (
            <Fold id={`${id}/thinking`} label="Thinking" open={turn.thinking.matched}>
              <Steps fold="thinking" />
            </Fold>
          )}
          {turn.earlier.size > 0 && (
            <Fold
              id={`${id}/earlier`}
              label={
                <>
                  <span class="said">Earlier steps ({turn.earlier.size})</span>
                  <Failures count={turn.earlier.failures} />
                </>
              }
              open={turn.earlier.matched}
            >
              <Steps fold="earlier" />
            </Fold>
          )}
          {turn.cards.map((card, index) => (
            <CardView key={index} card={card} />
          ))}
          {turn.shown.map((step) => (
            <Segment key={step.index} step={step} />
          ))}
          {!turn.shown.length && !running && <p class="quiet">No answer.</p>}
          <Files files={turn.files} />
          {turn.commits.map((commit) => (
            <Commit key={commit.hash} {...commit} />
          ))}
          {footer(turn)}
        </>
      )}
      <Failure error={error} />
    </div>
  );
}

function Prompt({ parts }: { parts: TurnInfo["prompt"] }): JSX.Element | null {
  const { id, params } = useContext(ScopeContext);
  if (!parts.length) return null;
  return (
    <div class="prompt">
      {parts.map(({ index, html, pastedLines, matched }) => {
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
