import { expect, test } from "vitest";
import { bestSchedule } from "./best-schedule.ts";
import { randomGraph, scaledTasks } from "./graphs.ts";
import { type Task, tasksOf } from "./tasks.ts";

/** Every order of the tasks, with every choice of worker. */
function byBruteForce(tasks: Task[], free: number[], ends: Record<string, number> = {}): number {
  const ready = tasks.filter(
    ({ id, needs }) => !(id in ends) && needs.every((need) => need in ends),
  );
  if (ready.length === 0) return Math.max(...free);
  const finishes = ready.flatMap(({ id, ms, needs }) =>
    free.map((time, worker) => {
      const end = Math.max(time, ...needs.map((need) => ends[need])) + ms;
      return byBruteForce(tasks, free.with(worker, end), { ...ends, [id]: end });
    }),
  );
  return Math.min(...finishes);
}

test("the best schedule is the one that brute force finds", () => {
  for (let seed = 1; seed <= 20; seed++) {
    const tasks = scaledTasks(randomGraph(seed, 6, seed % 2));
    expect(bestSchedule(tasks, 2)).toEqual({ ms: byBruteForce(tasks, [0, 0]), isExact: true });
  }
});

test("it beats starting the longest task first", () => {
  const tasks = tasksOf(5, (index) => ({ ms: index < 2 ? 3 : 2 }));
  expect(bestSchedule(tasks, 2).ms).toBe(6);
});
