// Requests to the sidecar, as a hook. This is the only use of TanStack Query, which keeps their results.
import { keepPreviousData, notifyManager, QueryClient, QueryObserver } from "@tanstack/query-core";
import { useLayoutEffect, useState } from "preact/hooks";
import type { PageRequest } from "../../extension/shared/messages";
import type { Requests } from "../../extension/shared/protocol";
import { ask } from "./shell";

export interface Result<T> {
  value?: T;
  error?: string;
}

interface Options {
  /** Changes whenever the result may have. The old one is given until the new one comes. */
  version: string;
  enabled?: boolean;
  /** Names the result in the cache, in place of the parameters. `version` must then change with those. */
  name?: unknown;
  /** Milliseconds to wait first. If the caller has gone by then, nothing is asked. */
  delay?: number;
}

type Versioned<T> = Result<T> & { version: string };

// Results are kept for a while, so that a row that scrolls back into view has its old height at once.
// The sidecar says when something has changed, and needs no network.
const client = new QueryClient({
  defaultOptions: { queries: { staleTime: Infinity, networkMode: "always", retry: false } },
});
notifyManager.setScheduler(queueMicrotask);

/** One request for a result is under way at a time, so a burst of new versions costs two. */
export function useRequest<M extends PageRequest>(
  method: M,
  params: Requests[M][0],
  { version, enabled = true, name = params, delay }: Options,
): Result<Requests[M][1]> {
  type Data = Versioned<Requests[M][1]>;
  const queryKey = [method, name];
  const options = client.defaultQueryOptions<Data>({
    queryKey,
    enabled,
    placeholderData: keepPreviousData,
    queryFn: async (context): Promise<Data> => {
      if (delay) await pause(delay, context.signal);
      try {
        return { version, value: await ask(method, params) };
      } catch (error) {
        return { version, value: client.getQueryData<Data>(queryKey)?.value, error: (error as Error).message };
      }
    },
  });
  const [observer] = useState(() => new QueryObserver<Data>(client, options));
  const [, setResult] = useState<unknown>();
  const { data, isPlaceholderData } = observer.getOptimisticResult(options);

  useLayoutEffect(() => observer.subscribe(notifyManager.batchCalls(setResult)), []);
  useLayoutEffect(() => {
    observer.setOptions(options);
    const isOutdated = data !== undefined && !isPlaceholderData && data.version !== version;
    if (enabled && isOutdated) void observer.refetch({ cancelRefetch: false });
  });
  return enabled && data ? data : {};
}

async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, ms));
  signal.throwIfAborted();
}
