// What an open turn shows beside its text: plans, to-do lists, dialogs, and what went wrong with a subagent.
import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Card, TodoInfo } from "../../extension/shared/protocol";
import { Fold, Icon } from "../controls";
import { Inline, Markup } from "./Markup";
import { ScopeContext } from "./scope";

const TODO_ICONS = { done: "pass-filled", active: "circle-large-filled", pending: "circle-large-outline" };
const PLAN_STATES: Partial<Record<string, string>> = { ok: " (approved)", refused: " (not approved)" };

export function CardView({ card }: { card: Card }): JSX.Element {
  const { id, params } = useContext(ScopeContext);
  const { kind, call = 0, html = "", reply, outcome = "ok", todos = [] } = card;
  switch (kind) {
    case "plan":
      return (
        <Fold
          id={`${id}/plan ${String(call)}`}
          label={`Plan${PLAN_STATES[outcome] ?? ""}`}
          open={outcome === "pending" || card.matched}
        >
          <Markup html={html} part={{ ...params, part: "plan", index: call }} />
        </Fold>
      );
    case "todos": {
      const done = todos.filter(({ state }) => state === "done").length;
      return (
        <Fold id={`${id}/todos`} label={`To-do list (${String(done)} of ${String(todos.length)})`}>
          {todos.map((todo, index) => (
            <Todo key={index} {...todo} />
          ))}
        </Fold>
      );
    }
    case "question":
      return (
        <div class="exchange">
          <Line icon="question" html={html} />
          <Line icon="account" html={reply ?? "Not answered"} class={reply === undefined ? "quiet" : "reply"} />
        </div>
      );
    case "refusal":
      return (
        <div class="exchange">
          <Line icon="circle-slash" html={`Permission refused: ${html}`} class="refused" />
          {reply && <Line icon="account" html={reply} class="reply" />}
        </div>
      );
    case "exchange":
      return (
        <div class="exchange">
          <p class="quiet addressee">
            To <bdi>{card.agent}</bdi>
          </p>
          <Line icon="account" html={html} class="reply" />
          {reply ? (
            <Markup html={reply} part={{ ...params, part: "reply", index: call }} />
          ) : (
            <p class="quiet">No reply.</p>
          )}
        </div>
      );
    case "trouble":
      return <Line icon="error" html={html} class="error" />;
  }
}

function Line({ icon, html, class: name = "" }: { icon: string; html: string; class?: string }): JSX.Element {
  return (
    <p class={`sign ${name}`}>
      <Icon name={icon} />
      <Inline html={html} />
    </p>
  );
}

export function Todo({ text, state }: TodoInfo): JSX.Element {
  return (
    <p class={`sign todo ${state}`} title={text}>
      <i class={`codicon codicon-${TODO_ICONS[state]}`} role="img" aria-label={state} />
      <bdi>{text}</bdi>
    </p>
  );
}
