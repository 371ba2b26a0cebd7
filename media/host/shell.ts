// The page's only way out: messages to and from the extension.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { PageCommand, PageRequest, ToPage, ToShell, TurnName } from "../../extension/shared/messages";
import type { Requests } from "../../extension/shared/protocol";

/** What outlives the page. VS Code writes it to disk, so it holds only ids and positions. */
export interface Saved {
  session?: string;
  folds?: [string, boolean][];
  active?: string;
  /** An item on screen and how far it is scrolled past, unless the list is at its end. */
  top?: [string, number];
  atEnd?: boolean;
  /** In a reader, the one turn that it shows. VS Code hands this back when it restores the tab. */
  only?: TurnName;
}

declare function acquireVsCodeApi(): {
  postMessage(message: ToShell): void;
  getState(): Saved | undefined;
  setState(state: Saved): void;
};

const vscode = acquireVsCodeApi();
const waiting = new Map<number, (reply: ToPage & { type: "reply" }) => void>();
const listeners = new Set<(message: ToPage) => void>();
// A reply to the page that was here before must not be taken for one to us.
let asked = Date.now();

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.type === "reply") {
    waiting.get(data.id)?.(data);
    waiting.delete(data.id);
  } else for (const listener of listeners) listener(data);
});

export function post(message: ToShell): void {
  vscode.postMessage(message);
}

export function command(name: PageCommand, session?: string, turn?: TurnName): void {
  post({ type: "command", name, session, turn });
}

export function ask<M extends PageRequest>(method: M, params: Requests[M][0]): Promise<Requests[M][1]> {
  return new Promise((resolve, reject) => {
    waiting.set(++asked, ({ result, error }) => (error ? reject(new Error(error)) : resolve(result as Requests[M][1])));
    post({ type: "ask", id: asked, method, params });
  });
}

export function useMessages(listener: (message: ToPage) => void): void {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => {
    const forward = (message: ToPage) => latest.current(message);
    listeners.add(forward);
    return () => void listeners.delete(forward);
  }, []);
}

export function saved(session: string): Saved {
  const state = vscode.getState();
  return state?.session === session ? state : {};
}

export function save(session: string, change: Saved): void {
  vscode.setState({ ...saved(session), ...change, session });
}
