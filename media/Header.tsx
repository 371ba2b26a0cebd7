import type { JSX } from "preact";
import type { Head } from "../extension/shared/protocol";
import { counted, cut, status } from "../extension/shared/words";
import { Icon, Link } from "./controls";
import { command, post } from "./host/shell";

const ICONS = {
  working: "pulse",
  waiting: "bell-dot",
  idle: "circle-filled",
  ended: "circle-outline",
  unknown: "question",
};

export function Header({ head, prompts, reader }: { head: Head; prompts: number; reader: boolean }): JSX.Element {
  const { session, branches = [], pullRequest, forkedFrom, skipped, pinned } = head;
  return (
    <header>
      {session && (
        <>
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
            <li>{session.agent}</li>
            {branches.length > 0 && (
              <li title={branches.join(", ")}>
                <bdi>{branches.join(", ")}</bdi>
              </li>
            )}
            {session.place && <li title={session.place}>{session.place}</li>}
            {session.scripted && <li>scripted</li>}
            {prompts > 0 && <li>{counted(prompts, "prompt")}</li>}
            {pullRequest && (
              <li>
                <a href={pullRequest} title={pullRequest}>
                  {`PR ${/\/(\d+)\/?$/.exec(pullRequest)?.[1]?.replace(/^/, "#") ?? ""}`}
                </a>
              </li>
            )}
            {forkedFrom && (
              <li>
                <Link act={() => post({ type: "pin", session: forkedFrom.id })}>forked from {forkedFrom.title}</Link>
              </li>
            )}
            {Boolean(skipped) && (
              <li>
                <Link act={() => command("diagnose")}>{counted(skipped ?? 0, "line")} skipped</Link>
              </li>
            )}
            {!reader && <li class="mode">{pinned ? "pinned" : "following"}</li>}
          </ul>
        </>
      )}
    </header>
  );
}

/** These stand below the list, so that their coming and going moves nothing that is being read. */
export function Banners({ head: { session, pinned, other } }: { head: Head }): JSX.Element {
  return (
    <div role="status">
      {session?.status === "waiting" && (
        <p class="banner urgent">
          {status(session).replace(/^w/, "W")}.{" "}
          <Link act={() => command("goToSession", session.id)}>Go to Session</Link>
        </p>
      )}
      {other && (
        <p class="banner">
          Another session is active: <bdi>{cut(other.title, 60)}</bdi>
          {" · "}
          <Link act={() => command("followLatest")}>{pinned ? "Follow Latest" : "Switch"}</Link>
        </p>
      )}
    </div>
  );
}
