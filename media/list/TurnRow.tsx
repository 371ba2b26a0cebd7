// A turn in the list: what was asked, and what came of it.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { RowContext } from "../../extension/shared/messages";
import type { Activity, Row, RowDetails, RowMarks, SessionInfo } from "../../extension/shared/protocol";
import { clock, counted, dateAndClock } from "../../extension/shared/words";
import { ChangeCounts, Icon, Twisty } from "../controls";
import { useRequest } from "../host/requests";
import { Inline } from "../turn/Markup";
import { type Highlight, Turn } from "../turn/Turn";
import type { TurnItem } from "./items";
import { RunningTurn } from "./RunningTurn";

interface Props {
  session: string;
  item: TurnItem;
  /** Not known until the earlier rows have come. */
  number?: number;
  open: boolean;
  /** Only the prompt is to be shown. */
  compact: boolean;
  scrolling: boolean;
  highlight: Highlight;
  /** The feed's count of snapshots. */
  snapshots: number;
  marks?: RowMarks;
  /** The session's status, on its last turn only. */
  status?: SessionInfo["status"];
  activity?: Activity;
}

const ENDINGS = {
  error: { icon: "error", label: "Ended in an error" },
  interrupted: { icon: "debug-pause", label: "Interrupted" },
};
/** Rows that only fly past do not ask for their details. */
const SCROLL_PAUSE_MS = 250;

/** The list is drawn several times for one keystroke or append, and most of its rows have not changed. */
export function TurnRow(props: Props): JSX.Element {
  const { highlight, ...others } = props;
  const { query, match, place, call } = highlight;
  return useMemo(() => <DrawnRow {...props} />, [...Object.values<unknown>(others), query, match, place, call]);
}

function DrawnRow(props: Props): JSX.Element {
  const { session, item, open, compact, highlight, marks, status, activity } = props;
  const { row } = item;
  const name = { key: row.key, number: props.number };
  const version = `${String(props.snapshots)} ${String(row.revision)}`;
  const running = status === "working" || status === "waiting";
  const isQuiet = row.kind !== undefined && row.kind !== "unprompted" && row.unanswered === true && !row.ending;
  const hasDetails = !open && !compact && !isQuiet && !running;
  const options = { version, enabled: hasDetails, delay: props.scrolling ? SCROLL_PAUSE_MS : 0 };
  const { value: details } = useRequest("details", { session, turn: row.key }, options);

  const context: RowContext = {
    webviewSection: "turn",
    preventDefaultContextMenuItems: true,
    session,
    turn: name,
    answered: !row.unanswered,
    edited: row.edits === true || details?.changes !== undefined,
  };
  const classes = ["row", row.kind, (isQuiet || row.rewound) && "dim", isQuiet && "quiet-row", item.group && "nested"];
  // The lines under the prompt have their height before their text comes, so that its coming moves nothing.
  return (
    <>
      <div class={classes.filter(Boolean).join(" ")} data-vscode-context={JSON.stringify(context)}>
        <Twisty open={open} />
        <span class="number">{name.number}</span>
        <span class="text" dir="auto">
          {marks ? <Inline html={marks.text} /> : row.text}
        </span>
        <span class="aside">
          {row.rewound && !item.group && <Sign icon="discard" label="Rewound" />}
          {row.images && <Sign icon="file-media" label={counted(row.images, "image")} />}
          {compact && row.ending && <Sign {...ENDINGS[row.ending]} />}
          {row.time !== null && <time title={dateAndClock(row.time)}>{clock(row.time)}</time>}
        </span>
        {!open && (hasDetails || highlight.query !== "") && (
          <span class="preview" dir="auto">
            {marks?.line ? <Inline html={marks.line} /> : <Preview {...{ row, details }} />}
          </span>
        )}
        {hasDetails && <span class="row-facts">{details && <Facts {...{ row, details }} />}</span>}
      </div>
      {open && <Turn id={item.key} images={row.images} {...{ session, name, highlight, version, running }} />}
      {running && (
        <RunningTurn since={row.time} waiting={status === "waiting"} brief={compact} {...{ activity, open }} />
      )}
    </>
  );
}

function Sign({ icon, label }: { icon: string; label: string }): JSX.Element {
  return <i class={`codicon codicon-${icon}`} role="img" title={label} aria-label={label} />;
}

/** What needs the user comes before the start of the answer. */
function Preview({ row, details }: { row: Row; details?: RowDetails }): JSX.Element | null {
  if (!details) return null;
  const { error, question, preview } = details;
  if (error ?? question) {
    return (
      <span class={error ? "ending-error" : "open-question"} title={error ?? question}>
        <Icon name={error ? "error" : "question"} /> {error ?? question}
      </span>
    );
  }
  return <>{preview || (row.ending ? "" : "No answer")}</>;
}

function Facts({ row, details }: { row: Row; details: RowDetails }): JSX.Element {
  const { duration, changes, commits, failures } = details;
  const [commit] = commits;
  return (
    <>
      {row.ending === "interrupted" && (
        <span class="interrupted">
          <Icon name={ENDINGS.interrupted.icon} /> interrupted
        </span>
      )}
      {duration && <span>{duration}</span>}
      {changes && (
        <span class="file-count">
          <ChangeCounts {...changes} />
        </span>
      )}
      {commit && (
        <span title={commits.map(({ hash, subject }) => `${hash} ${subject}`).join("\n")}>
          {commits.length > 1 ? counted(commits.length, "commit") : `commit ${commit.hash}`}
        </span>
      )}
      {failures && <span title={`${counted(failures, "call")} failed`}>{failures} failed</span>}
    </>
  );
}
