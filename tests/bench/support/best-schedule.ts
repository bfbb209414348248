import { sum } from "./figures.ts";
import type { Task } from "./tasks.ts";

const MOST_STEPS = 300_000;

interface Job {
  ms: number;
  needs: Job[];
  /** The longest chain that must come before it, and after it. */
  head: number;
  tail: number;
  end?: number;
}

/**
 * The shortest time in which `workers` can finish, knowing every duration and ignoring priorities.
 * If the search is too long, it gives a time that no schedule can beat, and `isExact` is false.
 */
export function bestSchedule(tasks: Task[], workers: number): { ms: number; isExact: boolean } {
  const jobs = jobsOf(tasks).toSorted((a, b) => b.ms + b.tail - (a.ms + a.tail));
  const floor = lowerBound(jobs, workers);
  let best = Infinity;
  let steps = 0;

  // Some best schedule comes from listing the jobs by start, and giving each in turn to the worker
  // that is free first. So it is enough to search the lists whose starts never go back.
  function search(free: number[], lastStart: number, lastRank: number): void {
    const left = jobs.filter((job) => job.end === undefined);
    if (left.length === 0) best = Math.min(best, Math.max(...free));
    const [first = 0, ...others] = free
      .map((time) => Math.max(time, lastStart))
      .toSorted((a, b) => a - b);
    const startOf = (job: Job) => Math.max(first, ...job.needs.map(({ end = 0 }) => end));
    const byLoad = (first + sum(others) + sum(left.map(({ ms }) => ms))) / workers;
    const byChain = left.map((job) => startOf(job) + job.ms + job.tail);
    const bound = Math.max(floor, byLoad, ...byChain, ...free);
    const ready = left.filter((job) => job.needs.every(({ end }) => end !== undefined));
    for (const job of ready.toSorted((a, b) => startOf(a) - startOf(b))) {
      if (bound >= best || ++steps > MOST_STEPS) return;
      const [start, rank] = [startOf(job), jobs.indexOf(job)];
      // Jobs that start together need be listed in only one order.
      if (start === lastStart && rank < lastRank) continue;
      job.end = start + job.ms;
      search([job.end, ...others], start, rank);
      job.end = undefined;
    }
  }

  search(
    Array.from({ length: workers }, () => 0),
    0,
    -1,
  );
  return steps > MOST_STEPS ? { ms: floor, isExact: false } : { ms: best, isExact: true };
}

function jobsOf(tasks: Task[]): Job[] {
  const jobs = new Map<string, Job>();
  for (const { id, ms, needs: ids } of tasks) {
    const needs = ids.flatMap((need) => jobs.get(need) ?? []);
    const head = Math.max(0, ...needs.map((need) => need.head + need.ms));
    jobs.set(id, { ms, needs, head, tail: 0 });
  }
  for (const job of [...jobs.values()].toReversed()) {
    for (const need of job.needs) need.tail = Math.max(need.tail, job.ms + job.tail);
  }
  return [...jobs.values()];
}

/** The longest chain; and the jobs between a head and a tail, shared out evenly. */
function lowerBound(jobs: Job[], workers: number): number {
  const shared = jobs.flatMap(({ head }) =>
    jobs.map(({ tail }) => {
      const between = jobs.filter((job) => job.head >= head && job.tail >= tail);
      return between.length > 0 ? head + sum(between.map(({ ms }) => ms)) / workers + tail : 0;
    }),
  );
  return Math.max(...shared, ...jobs.map(({ head, ms, tail }) => head + ms + tail));
}
