import { check } from "../support/check.ts";
import { figure, median } from "../support/figures.ts";
import { randomGraph, scaledTasks } from "../support/graphs.ts";
import { against, type Group } from "../support/group.ts";
import { eventsOf, rauf, runRauf } from "../support/rauf.ts";
import { createProject, type Workload } from "../support/runner.ts";
import { sideBySide } from "../support/side-by-side.ts";
import { sleepFor } from "../support/tasks.ts";

const MEDIAN_MS = 6000;
const VERIFY_MS = 3000;
/** Five of 20 items fail once, which is five of 25 attempts. */
const ITEMS = 20;
const FAILING = ["002", "007", "009", "014", "018"];

const BREAK_ONCE = `case $id in ${FAILING.join("|")})
  if mkdir "$SCRATCH/tried-$id" 2>/dev/null; then echo > "broken-$id"; else rm "broken-$id"; fi
esac`;

export const failures: Group = {
  onlySleeps: true,
  async *measure({ runs = 3, scale }) {
    const graph = scaledTasks(randomGraph(1, ITEMS, 0), MEDIAN_MS * scale);
    const workload = {
      tasks: graph.map((task) => ({ ...task, needs: [] })),
      workers: 4,
      verify: `${sleepFor(VERIFY_MS * scale)} && ! ls broken-*`,
      extra: BREAK_ONCE,
    };
    yield* await Promise.all(
      [false, true].map(async (eager) => {
        const results = await sideBySide(runs, () => countVerifies({ ...workload, eager }));
        const ratios = results.map(({ ratio }) => ratio);
        return {
          Runner: eager ? "rauf `--eager`" : "rauf",
          Time: figure(results.map(({ ms }) => ms)),
          "Verifies for each attempt": figure(ratios, (ratio) => ratio.toFixed(2)),
          ...against("1.25", median(ratios) <= 1.25),
        };
      }),
    );
  },
};

/** Every start counts: also a verify that is cut short, or one of the base without the item. */
async function countVerifies(workload: Workload) {
  await using sandbox = await createProject(rauf, workload);
  const ms = await runRauf(sandbox, workload);
  const attempts = eventsOf(sandbox, "llm_spawned").length;
  check(attempts === ITEMS + FAILING.length, `rauf made ${attempts} attempts.`);
  return { ms, ratio: eventsOf(sandbox, "verify_started").length / attempts };
}
