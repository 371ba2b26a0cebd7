import type { JSX } from "preact";
import { type PageCommand, remediesFor } from "../extension/shared/messages";
import type { Feed } from "./host/feed";
import { command } from "./host/shell";

/** Stands in for the list: what was looked for, where, and what to do next. */
export function Notice({ feed: { head, health } }: { feed: Feed }): JSX.Element | null {
  if (health.state === "failed") {
    return (
      <div class="notice" role="alert">
        <p>{health.reason}</p>
        <Buttons {...remediesFor(health.reason)} />
      </div>
    );
  }
  if (!head || head.progress !== undefined) return null;
  if (head.trouble) {
    return (
      <div class="notice" role="alert">
        <p>This session cannot be shown: {head.trouble}.</p>
        <p>It comes back by itself once it can be read.</p>
        {head.missingStores && <LocationsButton label="Open Settings" />}
        <Buttons followLatest="Follow Latest" switchSession="Switch Session" diagnose="Diagnose" />
      </div>
    );
  }
  if (!head.empty) return <p class="notice">No prompt yet. The outline fills in at the first one.</p>;
  const { folders, looked, troubles } = head.empty;
  return (
    <div class="notice">
      <p>
        {folders.length
          ? `No sessions yet in ${folders.join(", ")}. Start an agent there, and its first prompt appears here.`
          : "Open a folder to see its sessions."}
      </p>
      {troubles.map((trouble) => (
        <p key={trouble} class="error">
          {trouble}
        </p>
      ))}
      <p>If the sessions are kept elsewhere, or the project has moved, say so in the settings.</p>
      {troubles.length ? (
        <>
          <LocationsButton label="Open Settings" />
          <Buttons search="Search Sessions" diagnose="Diagnose" />
        </>
      ) : (
        <>
          <Buttons search="Search Sessions" openSettings="Open Settings" diagnose="Diagnose" />
          <LocationsButton label="Set Where Sessions Are Kept" />
        </>
      )}
      <p class="quiet">Looked in:</p>
      <ul class="quiet">
        {looked.map((place) => (
          <li key={place}>{place}</li>
        ))}
      </ul>
    </div>
  );
}

/** That setting is the machine's, and so is not on the page with the project's. */
function LocationsButton({ label }: { label: string }): JSX.Element {
  return (
    <button class="wide secondary" onClick={() => command("openSettings", "locations")}>
      {label}
    </button>
  );
}

function Buttons(labels: Partial<Record<PageCommand, string>>): JSX.Element {
  return (
    <>
      {Object.entries(labels).map(([name, label], index) => (
        <button key={name} class={index ? "wide secondary" : "wide"} onClick={() => command(name as PageCommand)}>
          {label}
        </button>
      ))}
    </>
  );
}
