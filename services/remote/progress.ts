// The two ends of a heartbeat.
import { randomUUID } from "node:crypto";
import type { AgentActivity } from "../../schemas/agent.ts";
import type { Progress } from "./job.ts";

const KEPT = 100;

export interface Listener {
  /** Called again if the job starts again. */
  began: (worker?: string) => void;
  onActivity?: (activity: AgentActivity) => void;
}

export function newProgress(worker: string): Progress {
  return { id: randomUUID(), worker, began: false, outputs: 0, count: 0, recent: [] };
}

/** Keeps a tool's name and the count of tokens. Of any text it keeps only that there was some. */
export function noteActivity(progress: Progress, activity: AgentActivity): void {
  if (activity.kind === "output" || activity.kind === "progress") {
    progress.outputs++;
    return;
  }
  const bare = activity.kind === "tool" ? { ...activity, detail: undefined } : activity;
  progress.count++;
  progress.recent = [...progress.recent, bare].slice(-KEPT);
}

/** Tells the listener each thing once, although heartbeats repeat it. */
export function progressReader({ began, onActivity }: Listener): (progress: Progress) => void {
  let last: Progress | undefined;
  return (progress) => {
    if (!progress.began) return;
    if (progress.id !== last?.id) began(progress.worker);
    const fresh = progress.count - (progress.id === last?.id ? last.count : 0);
    if (fresh > 0) for (const activity of progress.recent.slice(-fresh)) onActivity?.(activity);
    if (progress.outputs !== last?.outputs) onActivity?.({ kind: "output" });
    last = progress;
  };
}
