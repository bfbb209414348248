import type { Item } from "../../schemas/backlog.ts";
import type { ItemStanding, Report } from "../../schemas/report.ts";
import { formatTime } from "../../schemas/format.ts";
import type { DerivedStatus } from "../../schemas/status.ts";
import { shellWord } from "../../schemas/text.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { gitIn } from "../git/checkout.ts";
import { readRun } from "../events/read-run.ts";
import { explainUnfinished } from "./unfinished.ts";

const RUNNABLE: ItemStanding[] = ["pending", "in_progress", "deferred"];

/** What a person would do now, the most useful first. */
export function nextSteps(
  paths: BacklogPaths,
  status: DerivedStatus,
  items: Item[],
): Report["next"] {
  const step = (what: string, verb: string, ...rest: string[]) => ({
    what,
    command: commandFor(paths, verb, ...rest),
  });
  const { inProgress, deferred, total, rejected = 0 } = status.backlogSummary;
  const blocked = status.backlogSummary.blocked - rejected;
  const { elsewhere = [] } = status;
  const pending =
    status.backlogSummary.pending - elsewhere.flatMap(({ itemIds }) => itemIds).length;
  const report = step(blocked > 0 ? "See what is left, and why" : "See what was done", "report");
  if (status.lock.alive) return [step("Watch it", "follow"), step("Stop it", "loop stop")];
  switch (status.loopState) {
    case "NOT_INSTALLED":
      return [{ what: "Set it up", command: `rauf install ${shellWord(paths.projectPath)}` }];
    case "ERROR":
      return [step("To continue", "resume")];
    case "PAUSED_HUMAN":
    case "COMPLETE":
    case "IDLE":
      if (total === 0) return [step("Add an item", "backlog add", "--title", "What to do")];
      if (blocked > deferred) return [report];
      break;
    default:
  }
  if (pending + inProgress + deferred === 0 && !status.reviewPending) {
    const merges = elsewhere.map(({ branch }) => ({
      what: "Bring that work here",
      command: `${gitIn({ top: paths.projectPath })} merge ${shellWord(branch)}`,
    }));
    return [...merges, report];
  }
  const left = [...explainUnfinished(paths, items, elsewhere)];
  const canRun = left.some(([, { outcome }]) => RUNNABLE.includes(outcome));
  const [id, stuck] = left.find(([, { outcome }]) => outcome === "stuck") ?? [];
  if (!canRun && stuck?.next && !status.reviewPending)
    return [{ what: `Let ${id} run`, command: stuck.next }];
  if (status.loopState === "IDLE") return [step("Start the loop", "loop run")];
  const waits = status.sleepUntil && Date.parse(status.sleepUntil) > Date.now();
  return [
    step(waits ? `Continue after ${formatTime(status.sleepUntil ?? "")}` : "Continue", "resume"),
  ];
}

/** The error or the limit that ended the last run. */
export function stoppedBecause(paths: BacklogPaths, status: DerivedStatus): string | undefined {
  if (status.error !== undefined || status.lock.alive) return status.error;
  const end = readRun(paths.eventsLog).ending;
  const current = end?.type === "loop_limited" && end.status.toUpperCase() === status.loopState;
  return current ? end.reason : undefined;
}
