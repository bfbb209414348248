import { repeat } from "./figures.ts";
import type { Row } from "./group.ts";
import { describeOutcomes, medianTime, type Runner, timeRunner, type Workload } from "./runner.ts";

/** Gives each runner the workload in turn. */
export async function compare(runners: Runner[], workload: Workload, runs: number) {
  const cells: Row = {};
  const medians = new Map<Runner, number>();
  for (const runner of runners) {
    const outcomes = await repeat(runs, () => timeRunner(runner, workload));
    cells[runner.name] = describeOutcomes(outcomes);
    medians.set(runner, medianTime(outcomes));
  }
  const fastest = runners.length > 0 ? Math.min(...medians.values()) : undefined;
  return { cells, medians, fastest };
}
