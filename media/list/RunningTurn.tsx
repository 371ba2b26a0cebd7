// What the running turn is doing. It is pushed with each update.
import type { JSX } from "preact";
import type { Activity, ActivityStep, TodoInfo } from "../../extension/shared/protocol";
import { elapsed, joined } from "../../extension/shared/words";
import { Icon } from "../controls";
import { useNow } from "../host/clock";
import { Todo } from "../turn/cards";
import { StepLine } from "../turn/StepLine";

interface Props {
  activity?: Activity;
  since: number | null;
  waiting: boolean;
  /** An open turn lists its files itself. */
  open: boolean;
  /** Without the steps and the to-do list. */
  brief: boolean;
}

const MOST_TODOS = 5;

export function RunningTurn({ activity, since, waiting, open, brief }: Props): JSX.Element {
  const now = useNow(1000);
  const { steps = [], todos = [], files = [] } = brief ? {} : (activity ?? {});
  const done = todos.filter(({ state }) => state === "done").length;
  return (
    <div class="activity">
      {aroundActive(todos).map((todo, index) => (
        <Todo key={index} {...todo} />
      ))}
      {steps.map((step, index) => (
        <Latest key={index} {...step} outcome={waiting && step.outcome === "pending" ? undefined : step.outcome} />
      ))}
      <div class={waiting ? "progress waiting" : "progress"}>
        <Icon name={waiting ? "bell-dot" : "loading codicon-modifier-spin"} />
        <span>
          {joined(
            waiting && "waiting",
            since !== null && elapsed(since, now),
            todos.length > 0 && `${String(done)} of ${String(todos.length)} done`,
            !open && files.join(", "),
          )}
        </span>
      </div>
    </div>
  );
}

function Latest({ depth, name, text, folder, outcome }: ActivityStep): JSX.Element {
  return (
    <div class={depth ? "step-line of-subagent" : "step-line"} title={folder ? `${folder}/${text}` : text}>
      {name === undefined ? (
        <span class="said" dir="auto">
          {text}
        </span>
      ) : (
        <StepLine {...{ name, outcome, folder }} running>
          {text}
        </StepLine>
      )}
    </div>
  );
}

/** Of a long list, the item before the first open one and those that follow. */
function aroundActive(todos: TodoInfo[]): TodoInfo[] {
  const active = todos.findIndex(({ state }) => state === "active");
  const first = active >= 0 ? active : todos.findIndex(({ state }) => state === "pending");
  const start = Math.max(0, Math.min(first < 0 ? todos.length : first - 1, todos.length - MOST_TODOS));
  return todos.slice(start, start + MOST_TODOS);
}
