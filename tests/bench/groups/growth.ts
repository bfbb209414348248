import { statSync } from "node:fs";
import { count, figure, median, size, times } from "../support/figures.ts";
import { against, type Group } from "../support/group.ts";
import { BACKLOG, checkLanded, eventsOf, rauf } from "../support/rauf.ts";
import { createProject } from "../support/runner.ts";
import { tasksOf } from "../support/tasks.ts";

const LENGTHS = [500, 1000, 2000];
const LIMIT_REACHED = 4;

export const growth: Group = {
  title: "Cost per item as the backlog grows",
  async *measure({ runs = 30 }) {
    let first: { ms: number; bytes: number } | undefined;
    for (const length of LENGTHS) {
      const { gaps, bytes } = await timeItems(length, runs);
      const ms = median(gaps);
      first ??= { ms, bytes };
      const [cost, file] = [ms / first.ms, bytes / first.bytes];
      yield {
        "Items of 4 KB": count(length),
        "`backlog.json`": `${size(bytes)}, ${times(file)}`,
        "Per item": `${figure(gaps)}, ${times(cost)}`,
        ...against("300 ms; grows no faster than the file", ms < 300 && cost <= file),
      };
    }
  },
};

/** The times from one landing to the next, over the first items of the backlog. */
async function timeItems(length: number, runs: number) {
  const tasks = tasksOf(length, () => ({ bytes: 4000 }));
  await using sandbox = await createProject(rauf, { tasks });
  const worked = tasks.slice(0, runs + 1);
  const code = worked.length < length ? LIMIT_REACHED : 0;
  await sandbox.rauf(["loop", "run", ".", "--iterations", String(worked.length)], code);
  checkLanded(sandbox, worked);
  const landings = eventsOf(sandbox, "item_completed").map(({ timestamp }) =>
    Date.parse(timestamp),
  );
  const gaps = landings.slice(1).map((at, index) => at - (landings[index] ?? NaN));
  return { gaps, bytes: statSync(sandbox.path(BACKLOG)).size };
}
