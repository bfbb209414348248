import { bestSchedule } from "../support/best-schedule.ts";
import { figure, median, over, time, times } from "../support/figures.ts";
import { scaledTasks, UNEVEN_CHAINS } from "../support/graphs.ts";
import { against, type Group, type Row, type Settings } from "../support/group.ts";
import { timeRauf } from "../support/rauf.ts";
import { REAL_GRAPHS } from "../support/real-graphs.ts";
import { describeOutcomes, medianTime, timePeer } from "../support/runner.ts";
import { sideBySide } from "../support/side-by-side.ts";
import { sleepFor } from "../support/tasks.ts";

const WORKERS = 4;
const MEDIAN_MS = 6000;
const VERIFY_MS = 3000;

export const graphs: Group = {
  comparesPeers: true,
  onlySleeps: true,
  async *measure(settings) {
    const real = Object.entries(REAL_GRAPHS).map(([name, nodes]) => ({ name, nodes, lead: 1.3 }));
    const all = [...real, { name: "four uneven chains", nodes: UNEVEN_CHAINS, lead: 2 }];
    // The searches block the process, so all of them come before the first run is timed.
    const plans = all.map((graph) => ({ ...graph, ...plan(graph.nodes, settings.scale) }));
    yield* (await Promise.all(plans.map((graph) => measureGraph(graph, settings)))).flat();
  },
};

function plan(nodes: typeof UNEVEN_CHAINS, scale: number) {
  const tasks = scaledTasks(nodes, MEDIAN_MS * scale);
  const verifyMs = VERIFY_MS * scale;
  const unverified = bestSchedule(tasks, WORKERS);
  const withVerify = tasks.map((task) => ({ ...task, ms: task.ms + verifyMs }));
  return {
    workload: { tasks, workers: WORKERS, verify: sleepFor(verifyMs) },
    bestEager: { ...unverified, ms: unverified.ms + verifyMs },
    bestWaiting: bestSchedule(withVerify, WORKERS),
  };
}

async function measureGraph(
  graph: { name: string; lead: number } & ReturnType<typeof plan>,
  { peers, runs = 3 }: Settings,
): Promise<Row[]> {
  const { name, workload } = graph;
  const [theirs, waiting, eager] = await Promise.all([
    Promise.all(peers.map((peer) => sideBySide(runs, () => timePeer(peer, workload)))),
    sideBySide(runs, () => timeRauf(workload)),
    sideBySide(runs, () => timeRauf({ ...workload, eager: true })),
  ]);
  const peerRows = theirs.map((outcomes, index) => {
    const lead = medianTime(outcomes) / median(eager);
    return {
      Runner: peers[index]?.name ?? "",
      Time: describeOutcomes(outcomes),
      Result: `\`--eager\` is ${times(lead)} as fast`,
      ...against(`${graph.lead}×`, lead >= graph.lead),
    };
  });
  return [
    {
      Graph: `${name}, ${workload.tasks.length} items`,
      ...raufRow("rauf `--eager`", eager, graph.bestEager),
    },
    raufRow("rauf", waiting, graph.bestWaiting),
    ...peerRows,
  ];
}

function raufRow(name: string, durations: number[], best: ReturnType<typeof bestSchedule>): Row {
  const limit = `${best.isExact ? "the best" : "a lower bound"}, ${time(best.ms)}`;
  return {
    Runner: name,
    Time: figure(durations),
    Result: `${over(median(durations), best.ms)} over ${limit}`,
    ...against("+10%", median(durations) <= 1.1 * best.ms),
  };
}
