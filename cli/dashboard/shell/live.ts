// The server says only that something has changed, and each view on the page then asks again. So
// the page holds no state of its own that could drift.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { BacklogAddress, ApiReply, Topic, Views } from "../../../schemas/dashboard.ts";
import { apiUrl, type Query } from "./api.ts";

export type Connection = "open" | "lost" | "closed";

export interface View<T> {
  data?: T;
  error?: string;
}

const NO_ANSWER = JSON.stringify({
  error: { message: "This cannot be shown without the server." },
});

const watchers = new Set<{ topic?: Topic; refresh(): Promise<void> }>();

/** Keeps the views up to date with one backlog, or without one with all loops. */
export function useChanges(place: BacklogAddress | undefined): Connection {
  const [connection, setConnection] = useState<Connection>("open");
  const url = apiUrl("changes", { ...place });
  useEffect(() => {
    let source: EventSource | undefined;
    // A browser has six connections for a server, so a tab that is out of sight gives up its own.
    function connect() {
      source?.close();
      if (document.hidden) return;
      source = new EventSource(url);
      source.onopen = () => setConnection("open");
      source.onerror = () => {
        setConnection("lost");
        // A refusal ends the stream for good, and only a view's reply says why.
        if (source?.readyState === EventSource.CLOSED) void refresh(["run"]);
      };
      source.addEventListener("stay", () =>
        document.removeEventListener("visibilitychange", connect),
      );
      source.onmessage = ({ data }) => void refresh(String(data).split(" "));
      source.addEventListener("closing", () => void refresh(["backlog", "run"]).then(hangUp));
    }
    function hangUp() {
      disconnect();
      setConnection("closed");
    }
    function disconnect() {
      document.removeEventListener("visibilitychange", connect);
      source?.close();
    }
    document.addEventListener("visibilitychange", connect);
    connect();
    return disconnect;
  }, [url]);
  return connection;
}

/** A view's data. It stays while a new query is under way, and while its own gets no answer. */
export function useView<Name extends keyof Views>(
  name: Name,
  query: Query,
  topic?: Topic,
  pollMs?: number,
): View<Views[Name]> {
  const [view, setView] = useState<View<Views[Name]>>({});
  const url = useRef("");
  url.current = apiUrl(name, query);
  const load = useMemo(() => {
    let shown = { url: "", text: "" };
    return coalesce(async () => {
      const asked = url.current;
      const text = (await fetchJson(asked)) ?? (asked === shown.url ? shown.text : NO_ANSWER);
      const same = text === shown.text;
      shown = { url: asked, text };
      if (same) return;
      const reply: ApiReply<Views[Name]> = JSON.parse(text);
      setView("error" in reply ? { error: reply.error.message } : reply);
    });
  }, []);

  useEffect(() => void load(), [url.current]);
  useEffect(() => {
    const watcher = { topic, refresh: load };
    const timer = pollMs === undefined ? undefined : setInterval(() => void load(), pollMs);
    watchers.add(watcher);
    return () => {
      watchers.delete(watcher);
      clearInterval(timer);
    };
  }, [topic, pollMs]);
  return view;
}

/** The time, renewed each second while `ticking`. */
export function useNow(ticking: boolean): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = ticking ? setInterval(() => tick(Date.now()), 1000) : undefined;
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}

export function refresh(topics: string[]): Promise<unknown> {
  const concerned = [...watchers].filter(({ topic }) => topic && topics.includes(topic));
  return Promise.all(concerned.map((watcher) => watcher.refresh()));
}

/** Once the server is gone, another program may answer on its port. */
function fetchJson(url: string): Promise<string | undefined> {
  return fetch(url)
    .then((response) =>
      response.headers.get("content-type")?.includes("json") ? response.text() : undefined,
    )
    .catch(() => undefined);
}

/** Runs one task at a time. All calls that come meanwhile share the one run after it. */
function coalesce(task: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let waiting = false;
  return () => {
    if (waiting) return last;
    waiting = true;
    last = last.then(() => {
      waiting = false;
      return task();
    });
    return last;
  };
}
