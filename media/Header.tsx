import type { JSX } from "preact";
import type { Head } from "../extension/shared/protocol";
import { counted, cut, joined, status } from "../extension/shared/words";
import { ChangeCounts, Icon, Link } from "./controls";
import { useAmount, useCostTooltip } from "./turn/Cost";
import { command, post } from "./host/shell";

const ICONS = {
  working: "pulse",
  waiting: "bell-dot",
  idle: "circle-outline",
  ended: "history",
  unknown: "question",
};

interface Props {
  head: Head;
  prompts: number;
  reader: boolean;
  showsOneTurn: boolean;
}

/** Its three lines never change their height, or they would move the list. */
export function Header({ head, prompts, reader, showsOneTurn }: Props): JSX.Element {
  const { session, branches = [], pullRequest, forkedFrom, skipped, pinned, changes, uncounted, spending } = head;
  const figures = joined(spending?.context?.text, useAmount(spending?.cost));
  const copied = forkedFrom ? "\nThe tokens include the history that this fork copied." : "";
  const tooltip = useCostTooltip(spending?.cost, spending?.context?.note) + copied;
  if (!session) return <header />;
  const where = joined(branches.join(", "), session.agent, session.place, session.scripted && "scripted");
  return (
    <header>
      <div class="heading">
        <h1 dir="auto" title={session.title}>
          {session.title}
        </h1>
        <span class={`status ${session.status}`} role="status" title={`Status: ${status(session)}`}>
          <Icon name={ICONS[session.status]} />
          {session.status}
        </span>
      </div>
      <ul class="facts">
        <li title={where}>
          <bdi>{where}</bdi>
        </li>
        {figures && (
          <li class="whole spending" title={tooltip}>
            {figures}
          </li>
        )}
      </ul>
      <ul class="facts">
        {(changes ?? uncounted) && (
          <li class="whole" title="Review Changes">
            <Link act={() => command("reviewChanges", session.id)}>
              {changes ? <ChangeCounts {...changes} /> : "Review Changes"}
            </Link>
          </li>
        )}
        {pullRequest && (
          <li class="whole">
            <a href={pullRequest} title={pullRequest}>
              {`PR ${/\/(\d+)\/?$/.exec(pullRequest)?.[1]?.replace(/^/, "#") ?? ""}`}
            </a>
          </li>
        )}
        {forkedFrom && (
          <li title={`Forked from ${forkedFrom.title}`}>
            <Link act={() => post({ type: "pin", session: forkedFrom.id })}>forked from {forkedFrom.title}</Link>
          </li>
        )}
        {Boolean(skipped) && (
          <li>
            <Link act={() => command("diagnose")}>{counted(skipped ?? 0, "line")} skipped</Link>
          </li>
        )}
        {prompts > 0 && head.expectedRows === undefined && <li>{counted(prompts, "prompt")}</li>}
        {showsOneTurn && (
          <li>
            <Link act={() => command("openInEditor", session.id)}>Open the whole session</Link>
          </li>
        )}
        {!reader && <li class="mode">{pinned ? "pinned" : "following"}</li>}
      </ul>
    </header>
  );
}

/** These stand below the list, so that their coming and going moves nothing that is being read. */
export function Banners({
  head: { session, pinned, other, missingStores, empty, trouble },
}: {
  head: Head;
}): JSX.Element {
  const heldBack = !pinned && other?.status !== "ended" ? other : undefined;
  return (
    <div role="status">
      {session?.status === "waiting" && (
        <p class="banner urgent">
          {status(session).replace(/^w/, "W")}
          {" · "}
          <Link act={() => command("goToSession", session.id)}>Go to Session</Link>
        </p>
      )}
      {heldBack && (
        <p class="banner">
          Another session is active: <bdi>{cut(heldBack.title, 60)}</bdi>
          {" · "}
          <Link act={() => command("followLatest")}>Switch</Link>
        </p>
      )}
      {missingStores && !empty && !trouble && (
        <p class="banner urgent">
          {missingStores.join("; ").replace(/^t/, "T")}.{" "}
          <Link act={() => command("openSettings", "locations")}>Open Settings</Link>
        </p>
      )}
    </div>
  );
}
