import { firstCompletion, isRejected } from "../../schemas/item-facts.ts";
import type { Item } from "../../schemas/backlog.ts";
import type { ItemEffort, Report } from "../../schemas/report.ts";
import { type AttemptSpan, timeWorked, workedMs } from "../../schemas/timeline.ts";
import { lastEvent, pastRunLogs } from "../events/event-log.ts";
import { readRun } from "../events/read-run.ts";
import { spendOf } from "../events/run-log.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { groupBy } from "../system/group-by.ts";

const SAME_MOMENT_MS = 60_000;

export interface History extends Pick<Report, "totals" | "review"> {
  /** The attempts on each item, oldest first. */
  items: Map<string, AttemptSpan[]>;
  /** Every attempt that landed, also before an item was reworked. */
  landings: Map<string, AttemptSpan[]>;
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

/** `alive` says whether the run of the last log still has its runner. */
export function readHistory(logs: string[], alive = false): History {
  const runs = logs.map(readRun).filter(({ started }) => started);
  const attempts = runs.flatMap((run) => run.attempts(alive && run === runs.at(-1)));
  const items = new Map<string, AttemptSpan[]>();
  for (const attempt of attempts.filter(({ review }) => !review)) {
    const before = items.get(attempt.itemId) ?? [];
    // An item that starts after it was done is another item with the same id, or is being done anew.
    items.set(attempt.itemId, before.at(-1)?.landed ? [attempt] : [...before, attempt]);
  }
  const end = runs.findLast((run) => run.review)?.review;
  const review =
    end?.type === "review_completed"
      ? { itemsCreated: end.itemsCreated, summary: end.summary, failed: false }
      : end && { summary: end.reason, failed: true };
  const landings = groupBy(
    attempts.filter(({ landed }) => landed),
    ({ itemId }) => itemId,
  );
  return { items, landings, review, totals: { ...expenseOf(attempts), runs: runs.length } };
}

/** People replace a backlog and start again from 001, so an id alone does not name an item. */
export function attemptsOn(item: Item, history: History): AttemptSpan[] {
  const attempts = history.items.get(item.id) ?? [];
  const last = attempts.at(-1);
  if (!last || (item.status === "done") !== (last.landed !== undefined)) return [];
  const apart = Math.abs(
    Date.parse(item.completedAt ?? "") - Date.parse(last.landed?.timestamp ?? ""),
  );
  return last.title === item.title || apart < SAME_MOMENT_MS ? attempts : [];
}

/** What went into one item. Nothing is known of an item without attempts. */
export function effortOf(attempts: AttemptSpan[]): ItemEffort | undefined {
  const last = attempts.at(-1);
  if (!last) return undefined;
  const phases = attempts.flatMap((attempt) => attempt.phases);
  const workers = [...new Set(phases.flatMap(({ worker }) => worker ?? []))];
  const effort = {
    ...expenseOf(attempts),
    attempts: attempts.filter(({ provider }) => provider !== undefined).length,
    workers: workers.length > 0 ? workers : undefined,
  };
  if (last.landed) {
    const { verified, commitSha, filesChanged, notes } = last.landed;
    const verify = verified ? "passed" : "unchecked";
    return { ...effort, verify, commitSha, filesChanged, summary: last.reason, notes };
  }
  const result = phases.findLast((phase) => phase.result)?.result;
  return { ...effort, verify: result && (result.passed ? "passed" : "failed") };
}

/** A reworked item's earlier commits are still on the branch, so their notes still hold. */
export function notesOn(item: Item, history: History): string[] | undefined {
  const all = history.landings.get(item.id) ?? [];
  const attempts = item.rework
    ? all.filter(({ title }) => title === item.title)
    : attemptsOn(item, history);
  const notes = new Set(attempts.flatMap(({ landed }) => landed?.notes ?? []));
  return notes.size > 0 && !isRejected(item) ? [...notes] : undefined;
}

function expenseOf(attempts: AttemptSpan[]) {
  const worked = timeWorked(attempts);
  return { ...spendOf(attempts), durationMs: workedMs(worked), endUnknown: worked.endUnknown };
}
