import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Surroundings, Target, TurnName } from "../extension/shared/messages";
import { useFeed } from "./host/feed";
import { ShowsCost } from "./turn/Cost";
import { Banners, Header } from "./Header";
import { Notice } from "./Notice";
import { Outline } from "./list/Outline";
import { useReading } from "./host/reading";
import { save, useMessages } from "./host/shell";

export function App({ reader, only }: { reader: boolean; only?: TurnName }): JSX.Element {
  const [query, setQuery] = useState("");
  const [target, setTarget] = useState<Target>();
  const [scrolledOrOpen, setScrolledOrOpen] = useState(false);
  const [surroundings, setSurroundings] = useState<Surroundings>({
    compact: false,
    showsCost: false,
    focused: true,
    readers: [],
    lastSeen: {},
  });
  const wantsFilter = useRef(false);
  useMessages((message) => {
    if (message.type === "surroundings") setSurroundings(message.surroundings);
    if (message.type === "query") setQuery(message.query);
    if (message.type === "filter") wantsFilter.current = true;
    if (message.type === "reveal") {
      setQuery("");
      setTarget(message.target);
    }
  });
  const feed = useFeed();
  const { head, rows, health } = feed;
  const failed = health.state === "failed";
  const session = failed ? undefined : head?.session;
  useReading(query, scrolledOrOpen && rows.length > 0);

  // A filter belongs to the session in which it was typed.
  const last = useRef(session?.id);
  useEffect(() => {
    if (session && last.current && last.current !== session.id) setQuery("");
    last.current = session?.id ?? last.current;
  }, [session?.id]);

  useEffect(() => {
    if (reader && session) save(session.id, { only });
  }, [session?.id]);

  const busy = !failed && (health.state === "starting" || !head || head.progress !== undefined);
  return (
    <ShowsCost.Provider value={surroundings.showsCost}>
      {busy && <progress aria-label="Reading the session" value={head?.progress ? head.progress : undefined} />}
      {head && !failed && (
        <Header head={head} prompts={rows.length} reader={reader} showsOneTurn={only !== undefined} />
      )}
      {session && rows.length ? (
        <Outline
          key={session.id}
          {...{ feed, session, surroundings, query, setQuery, reader, wantsFilter, setScrolledOrOpen }}
          only={only?.key}
          target={target?.session === session.id ? target : undefined}
          clearTarget={() => setTarget(undefined)}
        />
      ) : (
        <Notice feed={feed} />
      )}
      {head && !failed && <Banners head={head} />}
    </ShowsCost.Provider>
  );
}
