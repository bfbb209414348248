import type { LoopEvent } from "../../schemas/events.ts";

/** The words for the item chart's states. One that has none keeps the stage before it. */
const STAGES: Record<string, string> = {
  preparing: "preparing",
  executing: "working",
  queued: "queued",
  verifying: "verifying",
  checking_baseline: "verifying",
  waiting: "queued",
  landing: "landing",
  retrying: "retrying",
  recovering: "recovering",
  parking: "parking",
};

export interface Worker {
  title: string;
  stage: string;
  /** The last tool call, or the verify command. */
  activity: string;
  since: number;
  tokens: number;
}

/** A run at this moment, as its events tell it. */
export interface RunPicture {
  done: number;
  total: number;
  setAside: Set<string>;
  costUsd: number;
  workers: Map<string, Worker>;
  startedAt?: number;
  sleepUntil?: string;
  stopping?: boolean;
}

export function emptyPicture({ done, total }: { done: number; total: number }): RunPicture {
  return { done, total, setAside: new Set(), costUsd: 0, workers: new Map() };
}

export function updatePicture(picture: RunPicture, event: LoopEvent): void {
  const { workers, setAside } = picture;
  const begin = (id: string, title: string) => {
    const since = workers.get(id)?.since ?? Date.parse(event.timestamp);
    workers.set(id, { title, stage: "working", activity: "", since, tokens: 0 });
  };
  const change = (id: string, facts: Partial<Worker>) =>
    Object.assign(workers.get(id) ?? {}, facts);
  switch (event.type) {
    case "loop_started":
      if (!event.restored) Object.assign(picture, emptyPicture(picture));
      Object.assign(picture, {
        startedAt: Date.parse(event.timestamp),
        sleepUntil: undefined,
        stopping: false,
      });
      workers.clear();
      break;
    case "item_selected":
      setAside.delete(event.itemId);
      begin(event.itemId, event.title);
      break;
    case "review_started":
      begin("review", "The finished work");
      break;
    case "state_changed":
      if (event.machine === "loop") {
        picture.stopping = event.to.startsWith("stopping");
      } else if (event.itemId !== undefined && event.to in STAGES) {
        // A restored item is in flight without having been selected again.
        if (!workers.has(event.itemId)) begin(event.itemId, "");
        change(event.itemId, { stage: STAGES[event.to], activity: "" });
      }
      break;
    case "llm_tool_activity":
      if (event.phase === "start")
        change(event.itemId, { activity: `${event.toolName} ${event.detail ?? ""}` });
      break;
    case "llm_token_update":
      change(event.itemId, { tokens: event.inputTokens + event.outputTokens });
      break;
    case "verify_started":
      change(event.itemId, { activity: event.command });
      break;
    case "llm_exited":
      picture.costUsd += event.costUsd ?? 0;
      if (event.itemId === "review") workers.delete("review");
      break;
    case "item_completed":
      picture.done = event.doneCount ?? picture.done;
      picture.total = event.totalCount ?? picture.total;
      workers.delete(event.itemId);
      break;
    case "item_blocked":
    case "needs_human":
      setAside.add(event.itemId);
      workers.delete(event.itemId);
      break;
    case "item_requeued":
      workers.delete(event.itemId);
      break;
    case "review_completed":
      picture.total += event.itemsCreated;
      break;
    case "sleep_start":
      picture.sleepUntil = event.sleepUntil;
      break;
    case "sleep_end":
      picture.sleepUntil = undefined;
      break;
    default:
  }
}
