import { availableParallelism } from "node:os";
import { finishOf, forecast } from "../../machines/loop/forecast.ts";
import { sizeOf } from "../../machines/loop/scheduler.ts";
import type { Item } from "../../schemas/backlog.ts";
import type { RunPlan } from "../../schemas/plan.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { archivedIds } from "../backlog/archive.ts";
import { pastRunLogs, readEvents } from "../events/event-log.ts";
import type { BacklogPaths } from "../store/paths.ts";

const USUAL_SIZES = [2, 4, 8];
const LOGS_READ = 4;
/** Most test runners keep more than one core busy. */
const CORES_FOR_A_VERIFY = 2;

/** How long the backlog would take with these options and with others, by the project's last runs. */
export function outlookFor(
  paths: BacklogPaths,
  items: Item[],
  options: RunOptions,
): Pick<RunPlan, "speedUps" | "times"> {
  const archived = archivedIds(paths);
  const recorded = recordedTimes(paths);
  const verifyMs = options.verifyCommand === "" ? 0 : (recorded?.verifyMs ?? 0);
  const pending = items.filter(({ status }) => status === "pending");
  const unitMs = (recorded?.agentMs ?? 1) / (median(pending.map(sizeOf)) ?? 1);
  const atOnce = options.verifyJobs ?? Math.ceil(availableParallelism() / CORES_FOR_A_VERIFY);
  const totalMs = (workers: number, eager: boolean) =>
    unitMs *
    finishOf(forecast(items, archived, workers, { time: verifyMs / unitMs, atOnce, eager }));

  const serialMs = totalMs(1, options.eager);
  const sizes = [...new Set([options.parallel, ...USUAL_SIZES])].toSorted((a, b) => a - b);
  return {
    speedUps: sizes.map((workers) => ({
      workers,
      speedUp:
        serialMs === 0 ? 1 : Math.round((100 * serialMs) / totalMs(workers, options.eager)) / 100,
    })),
    times: recorded && {
      agentMs: recorded.agentMs,
      verifyMs,
      verifiesAtOnce: atOnce,
      eager: options.eager,
      totalMs: Math.round(totalMs(options.parallel, false)),
      eagerMs: Math.round(totalMs(options.parallel, true)),
    },
  };
}

function recordedTimes(paths: BacklogPaths): { agentMs: number; verifyMs?: number } | undefined {
  const agents: number[] = [];
  const verifies: number[] = [];
  for (const log of [paths.eventsLog, ...pastRunLogs(paths)].slice(0, LOGS_READ)) {
    readEvents(log, { types: ["llm_exited", "verify_finished"] }, (event) => {
      if (event.type === "llm_exited" && event.exitCode === 0) agents.push(event.durationMs);
      if (event.type === "verify_finished" && event.passed) verifies.push(event.durationMs);
    });
  }
  const agentMs = median(agents);
  return agentMs ? { agentMs, verifyMs: median(verifies) } : undefined;
}

function median(values: number[]): number | undefined {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
