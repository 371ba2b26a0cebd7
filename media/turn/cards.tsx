// What an open turn shows beside its text: images, plans, to-do lists, questions, refusals and changed files.
import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Card, FileInfo } from "../../extension/shared/protocol";
import { useRequest } from "../host/requests";
import { Action, Fold, Icon } from "../controls";
import { Markup } from "./Markup";
import { ScopeContext } from "./scope";
import { post } from "../host/shell";

const TODO_ICONS = { done: "pass-filled", active: "circle-large-filled", pending: "circle-large-outline" };
const PLAN_STATES: Partial<Record<string, string>> = { ok: " (approved)", refused: " (not approved)" };

export function Images(): JSX.Element {
  const { session, turn } = useContext(ScopeContext).params;
  const { value } = useRequest("images", { session, turn }, { version: "" });
  const [enlarged, setEnlarged] = useState<number>();
  return (
    <div class="images">
      {value?.map(({ uri, reason }, index) =>
        uri ? (
          <button
            key={index}
            class="thumbnail"
            title={enlarged === index ? "Shrink" : "Enlarge"}
            aria-expanded={enlarged === index}
            onClick={() => setEnlarged(enlarged === index ? undefined : index)}
          >
            <img src={uri} alt={`Pasted image ${String(index + 1)}`} />
          </button>
        ) : (
          <p key={index} class="quiet">
            {reason}.
          </p>
        ),
      )}
    </div>
  );
}

export function Cards({ cards }: { cards: Card[] }): JSX.Element {
  return (
    <>
      {cards.map((card, index) => (
        <CardView key={index} card={card} />
      ))}
    </>
  );
}

function CardView({ card }: { card: Card }): JSX.Element {
  const { id, params } = useContext(ScopeContext);
  const { call = 0, html, todos, question, refused, reply, outcome = "ok" } = card;
  if (html) {
    return (
      <Fold id={`${id}/plan ${String(call)}`} label={`Plan${PLAN_STATES[outcome] ?? ""}`} open={outcome === "pending"}>
        <Markup html={html} part={{ ...params, part: "plan", index: call }} />
      </Fold>
    );
  }
  if (todos) {
    const done = todos.filter(({ state }) => state === "done").length;
    return (
      <Fold id={`${id}/todos`} label={`To-do list (${String(done)} of ${String(todos.length)})`}>
        {todos.map(({ text, state }, index) => (
          <p key={index} class={`sign todo ${state}`}>
            <i class={`codicon codicon-${TODO_ICONS[state]}`} role="img" aria-label={state} />
            <bdi>{text}</bdi>
          </p>
        ))}
      </Fold>
    );
  }
  return (
    <div class="exchange">
      <p class={`sign ${refused ? "refused" : ""}`}>
        <Icon name={refused ? "circle-slash" : "question"} />
        <bdi>{refused ? `Permission refused: ${refused}` : question}</bdi>
      </p>
      {(Boolean(reply) || !refused) && (
        <p class={reply ? "sign reply" : "sign quiet"}>
          <Icon name="account" />
          <bdi>{reply ?? "Not answered"}</bdi>
        </p>
      )}
    </div>
  );
}

export function Files({ files }: { files: FileInfo[] }): JSX.Element | null {
  const { session, turn, reveal } = useContext(ScopeContext).params;
  if (!files.length) return null;
  return (
    <ul class="files" aria-label="Changed files">
      {files.map(({ name, path, added, removed }, file) => (
        <li key={path}>
          <button
            class="file"
            title={`Show this turn's change to ${path}`}
            onClick={() => post({ type: "openDiff", file: { session, turn, file, reveal } })}
          >
            <Icon name="diff" />
            <bdi class="name">{name}</bdi>
            <bdi class="folder">{path.slice(0, -name.length - 1)}</bdi>
            {added > 0 && <span class="added">+{added}</span>}
            {removed > 0 && <span class="removed">−{removed}</span>}
          </button>
          <Action
            icon="go-to-file"
            label={`Open ${name}`}
            act={() => post({ type: "openFile", file: { session, turn, file } })}
          />
        </li>
      ))}
    </ul>
  );
}
