// The kinds of item in the list.
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { SessionInfo } from "../../extension/shared/protocol";
import { clock, counted, dateAndClock, elapsed, joined } from "../../extension/shared/words";
import { useAnswer, useNow } from "../host/answers";
import { Failure, Icon, Twisty } from "../controls";
import type { Item } from "./items";
import { Inline, Markup } from "../turn/Markup";
import { ask } from "../host/shell";
import { StepLine } from "../turn/Steps";
import { type Aim, Turn } from "../turn/Turn";

type TurnItem = Item & { kind: "turn" };

interface Note {
  html?: string;
  files?: number;
}

interface Props {
  session: string;
  item: TurnItem;
  open: boolean;
  aim: Aim;
  epoch: number;
  note: Note;
  /** The session's status, on its last turn only. */
  status?: SessionInfo["status"];
  /** Whether the session's agent is at work, in any turn. */
  busy: boolean;
}

const ENDINGS = {
  error: { icon: "error", label: "Ended in an API error" },
  interrupted: { icon: "debug-stop", label: "Interrupted" },
};
const PAUSE_MS = 60;

export function TurnRow({ session, item, open, aim, epoch, note, status, busy }: Props): JSX.Element {
  const { row, turn } = item;
  const running = status === "working" || status === "waiting";
  const dim = row.rewound === true || (row.kind !== undefined && row.unanswered === true);
  const version = [epoch, row.rev];
  return (
    <>
      <div class={`row ${row.kind ?? ""} ${dim ? "dim" : ""} ${item.group ? "nested" : ""}`}>
        <Twisty open={open} />
        <span class="number">{turn + 1}</span>
        {note.html ? (
          <Inline class="text" html={note.html} />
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
          {Boolean(note.files) && <span class="file-count">{counted(note.files ?? 0, "file")}</span>}
          {row.time !== null && <time title={dateAndClock(row.time)}>{clock(row.time)}</time>}
        </span>
      </div>
      {open && <Turn id={item.key} images={row.images} {...{ session, turn, aim, version, busy, running }} />}
      {running && <Activity id={item.key} since={row.time} {...{ session, turn, version, open }} />}
    </>
  );
}

function Sign({ icon, label }: { icon: string; label: string }): JSX.Element {
  return <i class={`codicon codicon-${icon}`} role="img" title={label} aria-label={label} />;
}

interface ActivityProps {
  id: string;
  session: string;
  turn: number;
  since: number | null;
  version: unknown;
  open: boolean;
}

/** What the running turn is doing. */
function Activity({ id, session, turn, since, version, open }: ActivityProps): JSX.Element {
  const now = useNow(1000);
  const [polling, setPolling] = useState(false);
  // A subagent writes to a file of its own, and so changes no row.
  const { value: work } = useAnswer(`${id} activity`, "work", { session, turn }, [version, polling && now]);
  useEffect(() => setPolling(work?.unsettled === true), [work]);
  const files = open ? [] : (work?.files.map((file) => file.name) ?? []);
  return (
    <div class="activity">
      {work?.latest.map((step) => (
        <div key={`${step.kind} ${String(step.index)}`} class="step-line">
          <StepLine step={step} running />
        </div>
      ))}
      <div class="quiet">{joined(since !== null && elapsed(since, now), files.join(", "))}</div>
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

export function Compaction(props: { session: string; index: number; open: boolean; version: unknown }): JSX.Element {
  const { session, index: turn, open, version } = props;
  const { value, error } = useAnswer(
    `compaction ${String(turn)}`,
    "summary",
    open ? { session, turn } : undefined,
    version,
  );
  return (
    <>
      <div class="row divider">
        <Twisty open={open} />
        Compacted
      </div>
      {open && (
        <div class="body">
          {value && <Markup html={value} part={{ session, turn, part: "summary" }} />}
          <Failure error={error} />
        </div>
      )}
    </>
  );
}

/** What is asked only for the rows on screen: their marked text, and how many files they changed. */
export function useRowNotes(session: string, visible: Item[], query: string, epoch: number): (item: TurnItem) => Note {
  const rows = visible.filter((item) => item.kind === "turn");
  const [, redraw] = useState({});
  const stamp = (item: TurnItem) => `${item.key} ${String(item.row.rev)} ${String(epoch)}`;
  const fill = <T,>(known: Map<string, [string, T]>, wanted: TurnItem[], get: (turns: number[]) => Promise<T[]>) => {
    const missing = wanted.filter((item) => known.get(item.key)?.[0] !== stamp(item));
    if (!missing.length) return;
    get(missing.map((item) => item.turn)).then(
      (values) => {
        missing.forEach((item, index) => known.set(item.key, [stamp(item), values[index] as T]));
        redraw({});
      },
      () => undefined, // The row is complete without it.
    );
  };

  const marks = useMemo(() => new Map<string, [string, string]>(), [query]);
  const counts = useMemo(() => new Map<string, [string, number]>(), []);
  useEffect(() => {
    if (query) fill(marks, rows, (turns) => ask("marks", { session, turns, query }));
    const editing = rows.filter((item) => item.row.edits);
    const timer = setTimeout(() => fill(counts, editing, (turns) => ask("fileCounts", { session, turns })), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [visible, query, epoch]);
  return (item) => ({ html: marks.get(item.key)?.[1], files: item.row.edits ? counts.get(item.key)?.[1] : 0 });
}
