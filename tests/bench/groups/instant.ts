import { compare } from "../support/compare.ts";
import { figure, median, repeat, time, times } from "../support/figures.ts";
import { against, type Group } from "../support/group.ts";
import { ralphTui } from "../support/peers.ts";
import { timeRauf } from "../support/rauf.ts";
import type { Runner } from "../support/runner.ts";
import { tasksOf } from "../support/tasks.ts";

const ITEMS = 200;

/** The least that any runner must do. */
const shellLoop: Runner = {
  name: "Shell loop",
  setUp() {},
  command: ({ tasks }) => [
    ...["sh", "-ec"],
    'for id; do echo "work:$id" | claude; git add --all; git commit --quiet --message "$id"; done',
    ...["sh", ...tasks.map(({ id }) => id)],
  ],
};

export const instant: Group = {
  title: "Instant items",
  comparesPeers: true,
  async *measure({ peers, runs = 3 }) {
    const workload = { tasks: tasksOf(ITEMS) };
    const ours = await repeat(runs, () => timeRauf(workload));
    const { cells, medians } = await compare([...peers, shellLoop], workload, runs);
    const [ms, theirs] = [median(ours), medians.get(ralphTui)];
    yield {
      Work: `${ITEMS} items, one commit each, no verify command`,
      rauf: figure(ours),
      ...cells,
      ...against("faster than ralph-tui", theirs === undefined ? undefined : ms < theirs),
    };
    const ratio = ms / (medians.get(shellLoop) ?? NaN);
    yield {
      Work: "The same, against the shell loop",
      rauf: `${times(ratio)}, ${time(ms / ITEMS)} an item`,
      ...against("2× (an aim)", ratio <= 2),
    };
  },
};
