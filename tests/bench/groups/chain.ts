import { figure, median, times } from "../support/figures.ts";
import { against, type Group } from "../support/group.ts";
import { timeRauf } from "../support/rauf.ts";
import { sideBySide } from "../support/side-by-side.ts";
import { idOf, sleepFor, tasksOf } from "../support/tasks.ts";

const AGENT_MS = 6000;

export const chain: Group = {
  onlySleeps: true,
  async *measure({ runs = 3, scale }) {
    const ms = AGENT_MS * scale;
    const tasks = tasksOf(10, (index) => ({ ms, needs: index > 0 ? [idOf(index)] : [] }));
    const workload = { tasks, verify: sleepFor(ms) };
    const [waiting, eager] = await Promise.all([
      sideBySide(runs, () => timeRauf(workload)),
      sideBySide(runs, () => timeRauf({ ...workload, eager: true })),
    ]);
    const gain = median(waiting) / median(eager);
    yield {
      rauf: figure(waiting),
      "rauf `--eager`": figure(eager),
      Gain: times(gain),
      ...against("1.7×", gain >= 1.7),
    };
  },
};
