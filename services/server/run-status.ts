import * as z from "zod";
import { QUEUE } from "../../machines/queue/messages.ts";
import type { RunSummary, Views } from "../../schemas/dashboard.ts";
import type { LoopEvent } from "../../schemas/events.ts";
import { timeWorked } from "../../schemas/timeline.ts";
import { readRun } from "../events/read-run.ts";
import { spendOf } from "../events/run-log.ts";
import { lastSeenPullRequests } from "../forge/last-seen.ts";
import { branchStatus } from "../report/branch-status.ts";
import { logsAbout, readHistory } from "../report/run-history.ts";
import { isIn, readSavedRun } from "../run/journal/state-file.ts";
import type { OpenBacklog } from "./open-backlog.ts";
import { queueContextSchema } from "./replay.ts";

const savedQueueSchema = z.object({
  snapshot: z.object({ context: queueContextSchema }),
});
const savedLoopSchema = z.object({ children: z.object({ [QUEUE]: savedQueueSchema }) });

/** The backlog's status, with the facts of one of its runs. */
export async function runStatus(backlog: OpenBacklog, runName?: string): Promise<Views["status"]> {
  const { paths, store } = backlog;
  const { status, items } = await branchStatus(store);
  const { alive } = status.lock;
  const activities = backlog.activities();
  const attempts = backlog.attempts(paths.eventsLog);
  const saved = alive ? readSavedRun(paths) : undefined;
  return {
    ...status,
    stopping: saved !== undefined && isIn(saved, "stopping"),
    activity: status.activeItems.map(({ itemId }) => ({
      ...activities.of(itemId),
      buildsOn: attempts.findLast((attempt) => attempt.itemId === itemId)?.selected?.buildsOn,
    })),
    queue:
      savedLoopSchema.safeParse(saved?.snapshot).data?.children[QUEUE].snapshot.context.entries ??
      [],
    run: summaryOf(backlog, backlog.log(runName), alive && !runName),
    totals: readHistory(logsAbout(paths, items), alive).totals,
    pullRequests: lastSeenPullRequests(paths),
  };
}

function summaryOf(backlog: OpenBacklog, log: string, alive: boolean): RunSummary | undefined {
  const { started, ending, wait, warnings } = readRun(log);
  if (!started) return undefined;
  const attempts = backlog.attempts(log);
  return {
    started,
    ending,
    wait: alive && wait ? waitOf(wait) : undefined,
    warnings: [...warnings].filter((warning) => warning !== started.sandbox?.message),
    worked: timeWorked(attempts),
    spend: spendOf(attempts),
    landed: attempts.filter(({ landed }) => landed).length,
  };
}

function waitOf(event: LoopEvent): RunSummary["wait"] {
  if (event.type === "backoff_start") {
    return {
      lead: `The next try with ${event.provider} is at`,
      until: event.until,
      reason: event.reason,
    };
  }
  if (event.type !== "sleep_start") return undefined;
  return { lead: "Sleeping until", until: event.sleepUntil, reason: event.reason };
}
