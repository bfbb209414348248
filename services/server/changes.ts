import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import type { Topic } from "../../schemas/dashboard.ts";

// Polling, because a page depends on several files and on whether a process is alive.
const POLL_MS = 40;

/** For each topic, a value that changes when the page should ask again. */
export type Versions = Record<Topic, string>;

/**
 * Tells a page which topics have changed, starting with all of them. Once `closing` is aborted it
 * says so, and the page hangs up when it has fetched the last state. `stay` asks it to listen also
 * while it is out of sight, because this server may be gone when it is next looked at.
 */
export function streamChanges(
  c: Context,
  versions: () => Versions,
  { closing, stay }: { closing: AbortSignal; stay: boolean },
): Response {
  return streamSSE(c, async (stream) => {
    if (stay) await stream.writeSSE({ event: "stay", data: "stay" });
    let told: Partial<Versions> = {};
    while (!stream.aborted && !closing.aborted) {
      const now = versions();
      const topics = (["backlog", "run"] as const).filter((topic) => now[topic] !== told[topic]);
      if (topics.length > 0) await stream.writeSSE({ data: topics.join(" "), retry: 1000 });
      told = now;
      await stream.sleep(POLL_MS);
    }
    if (stream.aborted) return;
    const hungUp = new Promise<void>((resolve) => stream.onAbort(resolve));
    await stream.writeSSE({ event: "closing", data: "closing" });
    await hungUp;
  });
}
