import { setTimeout as delay } from "node:timers/promises";
import { eligibleItems } from "../../../machines/loop/scheduler.ts";
import type { Item } from "../../../schemas/backlog.ts";
import { bestSchedule } from "../support/best-schedule.ts";
import { figure, median, repeat, sum, time } from "../support/figures.ts";
import { randomGraph, scaledTasks } from "../support/graphs.ts";
import { against, type Group, type Settings } from "../support/group.ts";
import { timeRauf } from "../support/rauf.ts";
import { REAL_GRAPHS } from "../support/real-graphs.ts";
import { describeOutcomes, timeRunner, type Workload } from "../support/runner.ts";
import { itemOf, type Task } from "../support/tasks.ts";

const WORKERS = 4;
const STAGGER_MS = 700;

export const schedule: Group = {
  title: "Dependency graphs, 4 workers",
  comparesPeers: true,
  async *measure(settings) {
    yield* measureGraphs(Object.entries(REAL_GRAPHS), settings);
    // In the deep ones the longest chain is the limit, and in the wide ones the workers are.
    const random = [1, 2].flatMap((seed): Graph[] => [
      [`random deep ${seed}`, randomGraph(seed, 20, 1)],
      [`random wide ${seed}`, randomGraph(seed, 28, 0)],
    ]);
    yield* measureGraphs(random, { ...settings, peers: [] });
  },
};

type Graph = [name: string, nodes: Parameters<typeof scaledTasks>[0]];

async function* measureGraphs(graphs: Graph[], { peers, runs = 1 }: Settings) {
  const cases = graphs.map(([name, nodes]) => ({
    name,
    tasks: scaledTasks(nodes),
    workers: WORKERS,
  }));
  // Their agents mostly sleep, so one runner works on all the graphs at once.
  const together = <T>(run: (workload: Workload) => Promise<T>) =>
    Promise.all(
      cases.map(async (workload, index) => {
        await delay(index * STAGGER_MS);
        return repeat(runs, () => run(workload));
      }),
    );
  const ours = await together(timeRauf);
  const theirs: [string, string[]][] = [];
  for (const peer of peers) {
    const outcomes = await together((workload) => timeRunner(peer, workload));
    theirs.push([peer.name, outcomes.map(describeOutcomes)]);
  }
  for (const [index, { name, tasks }] of cases.entries()) {
    const durations = ours[index] ?? [];
    const best = bestSchedule(tasks, WORKERS);
    const over = (ms: number) => `+${(100 * (ms / best.ms - 1)).toFixed(1)}%`;
    yield {
      Graph: `${name}, ${tasks.length} items`,
      Serial: time(sum(tasks.map(({ ms }) => ms))),
      Best: `${time(best.ms)}, ${best.isExact ? "exact" : "a lower bound"}`,
      rauf: figure(durations),
      "Over best": over(median(durations)),
      "By order alone": over(withoutOverhead(tasks)),
      ...Object.fromEntries(theirs.map(([peer, cells]) => [peer, cells[index] ?? ""])),
      ...against("+10%", median(durations) <= 1.1 * best.ms),
    };
  }
}

/** When rauf's scheduler would finish if starting and landing an item took no time. */
function withoutOverhead(tasks: Task[]): number {
  const items = tasks.map((task) => ({ ...itemOf(task), ms: task.ms }));
  const ends = new Map<Item, number>();
  for (let now = 0; ; now = Math.min(...ends.values())) {
    for (const [item, end] of ends) {
      if (end > now) continue;
      item.status = "done";
      ends.delete(item);
    }
    for (const item of eligibleItems(items, new Set(), WORKERS).slice(0, WORKERS - ends.size)) {
      item.status = "in_progress";
      ends.set(item, now + (items.find(({ id }) => id === item.id)?.ms ?? 0));
    }
    if (ends.size === 0) return now;
  }
}
