// The kinds of item in the list.
import type { JSX } from "preact";
import type { Activity, SessionInfo } from "../../extension/shared/protocol";
import { clock, counted, dateAndClock, elapsed, joined } from "../../extension/shared/words";
import { Failure, Icon, Twisty } from "../controls";
import { useNow } from "../host/clock";
import { useRequest } from "../host/requests";
import { Inline, Markup } from "../turn/Markup";
import { StepLine } from "../turn/StepLine";
import { type Highlight, Turn } from "../turn/Turn";
import type { TurnItem } from "./items";

interface Props {
  session: string;
  item: TurnItem;
  open: boolean;
  highlight: Highlight;
  /** The feed's count of snapshots. */
  snapshots: number;
  /** The row's text as HTML, with the filter's matches marked. */
  marked?: string;
  /** The session's status, on its last turn only. */
  status?: SessionInfo["status"];
  activity?: Activity;
}

const ENDINGS = {
  error: { icon: "error", label: "Ended in an API error" },
  interrupted: { icon: "debug-stop", label: "Interrupted" },
};
/** Rows that only fly past do not ask for their files. */
const SCROLL_PAUSE_MS = 60;

export function TurnRow({ session, item, open, highlight, snapshots, marked, status, activity }: Props): JSX.Element {
  const { row } = item;
  const name = { key: row.key, number: item.index + 1 };
  const running = status === "working" || status === "waiting";
  const dim = row.rewound === true || (row.kind !== undefined && row.unanswered === true);
  const version = `${String(snapshots)} ${String(row.revision)}`;
  return (
    <>
      <div class={`row ${row.kind ?? ""} ${dim ? "dim" : ""} ${item.group ? "nested" : ""}`}>
        <Twisty open={open} />
        <span class="number">{name.number}</span>
        {marked ? (
          <Inline class="text" html={marked} />
        ) : (
          <span class="text" dir="auto">
            {row.text}
          </span>
        )}
        <span class="aside">
          {row.rewound && !item.group && <Sign icon="discard" label="Rewound" />}
          {row.images && <Sign icon="file-media" label={counted(row.images, "image")} />}
          {row.ending && <Sign {...ENDINGS[row.ending]} />}
          {running && (
            <Sign icon={status === "working" ? "loading codicon-modifier-spin" : "bell-dot"} label={status} />
          )}
          {row.edits && <FileCount turn={row.key} {...{ session, version }} />}
          {row.time !== null && <time title={dateAndClock(row.time)}>{clock(row.time)}</time>}
        </span>
      </div>
      {open && <Turn id={item.key} images={row.images} {...{ session, name, highlight, version, running }} />}
      {running && <RunningTurn since={row.time} {...{ activity, open }} />}
    </>
  );
}

function Sign({ icon, label }: { icon: string; label: string }): JSX.Element {
  return <i class={`codicon codicon-${icon}`} role="img" title={label} aria-label={label} />;
}

function FileCount({ session, turn, version }: { session: string; turn: string; version: string }): JSX.Element | null {
  const { value: count } = useRequest("fileCount", { session, turn }, { version, delay: SCROLL_PAUSE_MS });
  return count ? <span class="file-count">{counted(count, "file")}</span> : null;
}

/** What the running turn is doing. An open turn lists its files itself. */
function RunningTurn(props: { activity?: Activity; since: number | null; open: boolean }): JSX.Element {
  const { activity, since, open } = props;
  const now = useNow(1000);
  return (
    <div class="activity">
      {activity?.steps.map(({ depth, name, text, outcome }, index) => (
        <div key={index} class={depth ? "step-line of-subagent" : "step-line"}>
          {name === undefined ? (
            <span class="said" dir="auto">
              {text}
            </span>
          ) : (
            <StepLine name={name} outcome={outcome} running>
              <span class="target" dir="auto">
                {text}
              </span>
            </StepLine>
          )}
        </div>
      ))}
      <div class="quiet">{joined(since !== null && elapsed(since, now), !open && activity?.files.join(", "))}</div>
    </div>
  );
}

export function Rewound({ count, open }: { count: number; open: boolean }): JSX.Element {
  return (
    <div class="row dim">
      <Twisty open={open} />
      <Icon name="discard" />
      <span class="text">{counted(count, "rewound prompt")}</span>
    </div>
  );
}

interface CompactionProps {
  session: string;
  compaction: number;
  open: boolean;
  version: string;
}

export function Compaction({ session, compaction, open, version }: CompactionProps): JSX.Element {
  const { value, error } = useRequest("summary", { session, compaction }, { version, enabled: open });
  return (
    <>
      <div class="row divider">
        <Twisty open={open} />
        Compacted
      </div>
      {open && (
        <div class="body">
          {value && <Markup html={value} part={{ session, compaction }} />}
          <Failure error={error} />
        </div>
      )}
    </>
  );
}
