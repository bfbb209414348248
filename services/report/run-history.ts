import { addSpend, NO_SPEND } from "../../machines/spend.ts";
import type { Spend } from "../../schemas/agent.ts";
import type { Item } from "../../schemas/backlog.ts";
import { ENDING_TYPES, type LoopEvent } from "../../schemas/events.ts";
import type { ItemEffort, Report } from "../../schemas/report.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { lastEvent, pastRunLogs, readEvents } from "../events/event-log.ts";

/** A few lines per attempt. Telemetry and transitions, the bulk of a log, are never decoded. */
export const COUNTED: LoopEvent["type"][] = [
  "loop_started",
  "item_selected",
  "llm_exited",
  "verify_finished",
  "item_retried",
  "item_completed",
  "item_blocked",
  "item_requeued",
  "needs_human",
  "review_completed",
  "review_failed",
  ...ENDING_TYPES,
];

export interface ItemHistory {
  title: string;
  effort: ItemEffort;
  completedAt?: string;
  /** Why it last went back to pending. */
  requeued?: string;
}

export interface History extends Pick<Report, "totals" | "review"> {
  items: Map<string, ItemHistory>;
}

/** The logs that concern these items, oldest first: back to a run that left nothing to do. */
export function logsAbout(paths: BacklogPaths, items: Item[]): string[] {
  const firstDone = firstCompletion(items);
  const past = pastRunLogs(paths);
  const cleanSlate = past.findIndex((log) => {
    const end = lastEvent(log);
    if (end?.type !== "loop_completed" || end.blockedCount || end.needsHumanCount) return false;
    return end.completedCount > 0 && Date.parse(end.timestamp) < firstDone;
  });
  return [...(cleanSlate < 0 ? past : past.slice(0, cleanSlate)).toReversed(), paths.eventsLog];
}

/** In milliseconds, and infinite if no item says when it was done. */
export function firstCompletion(items: Item[]): number {
  const times = items.map(({ completedAt }) => Date.parse(completedAt ?? "") || Infinity);
  return times.reduce((first, time) => Math.min(first, time), Infinity);
}

export function readHistory(logs: string[] = []): History {
  const history: History = { items: new Map(), totals: { ...NO_SPEND, runs: 0, durationMs: 0 } };
  for (const log of logs) readEvents(log, { types: COUNTED }, countRun(history));
  return history;
}

/** Gives a function that adds the events of one run to a history, in their order. */
export function countRun(history: History): (event: LoopEvent) => void {
  const { totals, items } = history;
  /** The time up to which each item in flight has been counted. */
  const inFlight = new Map<string, number>();
  let clock: number | undefined;
  return (event) => {
    if (!COUNTED.includes(event.type)) return;
    const time = Date.parse(event.timestamp);
    if (clock === undefined) totals.runs++;
    // The time between a crash and its restore was not work.
    if (event.type === "loop_started") inFlight.clear();
    else totals.durationMs += time - (clock ?? time);
    clock = time;

    if (event.type === "llm_exited") Object.assign(totals, spendAfter(totals, event));
    if (event.type === "review_failed") history.review = { summary: event.reason, failed: true };
    if (event.type === "review_completed") {
      history.review = { itemsCreated: event.itemsCreated, summary: event.summary, failed: false };
    }
    if (!("itemId" in event) || event.itemId === undefined) return;

    let item = items.get(event.itemId);
    // An item that starts after it was done is another item with the same id, or is being done anew.
    if ("title" in event && (!item || item.completedAt)) {
      item = { title: event.title, effort: { attempts: 0, durationMs: 0 } };
      items.set(event.itemId, item);
    }
    if (!item) return;
    item.effort.durationMs += time - (inFlight.get(event.itemId) ?? time);
    if (absorb(item, event) === "left") inFlight.delete(event.itemId);
    else inFlight.set(event.itemId, time);
  };
}

function absorb(item: ItemHistory, event: LoopEvent): "left" | void {
  const { effort } = item;
  switch (event.type) {
    case "item_selected":
      item.title = event.title;
      item.requeued = undefined;
      return;
    case "llm_exited":
      Object.assign(effort, spendAfter(effort, event));
      return;
    case "verify_finished":
      if (!event.baseline) effort.verify = event.passed ? "passed" : "failed";
      return;
    case "item_retried":
      effort.attempts++;
      return;
    case "item_requeued":
      item.requeued = event.reason;
      return "left";
    case "item_blocked":
    case "needs_human":
      effort.attempts++;
      return "left";
    case "item_completed":
      item.completedAt = event.timestamp;
      effort.attempts++;
      effort.verify = event.verified ? "passed" : "unchecked";
      effort.commitSha = event.commitSha;
      effort.filesChanged = event.filesChanged;
      effort.summary = event.summary;
      return "left";
    default:
      return;
  }
}

function spendAfter(total: Partial<Spend>, more: Partial<Spend>): Spend {
  const known = ({ inputTokens = 0, outputTokens = 0, costUsd }: Partial<Spend>) => ({
    inputTokens,
    outputTokens,
    costUsd,
  });
  return addSpend(known(total), known(more));
}
