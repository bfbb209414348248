import { compare } from "../support/compare.ts";
import { installAgent } from "../support/agent.ts";
import { figure, median, repeat, times } from "../support/figures.ts";
import { against, type Group, type Row, type Settings } from "../support/group.ts";
import { rauf, runRauf, timeRauf, writeBacklog } from "../support/rauf.ts";
import { createProject, type Workload } from "../support/runner.ts";
import { doneItemOf, idOf, itemOf, tasksOf } from "../support/tasks.ts";

export const parallel: Group = {
  title: "Parallel runs",
  comparesPeers: true,
  async *measure(settings) {
    yield await chains(settings);
    yield* largeRepository(settings);
    yield await slowVerify(settings);
  },
};

async function chains({ peers, runs }: Settings): Promise<Row> {
  const tasks = tasksOf(16, (index) => {
    const [chain, step] = [Math.floor(index / 4), index % 4];
    return { ms: step === chain ? 4000 : 1000, needs: step > 0 ? [idOf(index)] : [] };
  });
  const workload = { tasks, workers: 4 };
  const ours = await repeat(runs ?? 3, () => timeRauf(workload));
  const { cells, fastest } = await compare(peers, workload, runs ?? 1);
  const lead = fastest && fastest / median(ours);
  return {
    Work: "4 chains of 4 items of 1 s, one in each taking 4 s; 4 workers",
    rauf: figure(ours),
    ...cells,
    ...leadCell(lead),
    ...against("8 s; lead 2×", median(ours) <= 8000 && isAtLeast(lead, 2)),
  };
}

async function* largeRepository({ peers, runs }: Settings): AsyncGenerator<Row> {
  const workload = { tasks: tasksOf(32, () => ({ ms: 1000 })), workers: 8, files: 5000 };
  const ours = await repeat(runs ?? 3, () => coldThenWarm(workload));
  const { cells, fastest } = await compare(peers, workload, runs ?? 1);
  for (const pool of ["cold", "warm"] as const) {
    const durations = ours.map((run) => run[pool]);
    const lead = fastest && fastest / median(durations);
    yield {
      Work: `32 items of 1 s, 5,000 files; 8 workers, ${pool} pool`,
      rauf: figure(durations),
      ...cells,
      ...leadCell(lead),
      ...against("lead 1.5×", isAtLeast(lead, 1.5)),
    };
  }
}

/** The second run has as many new items, and finds the worktrees of the first. */
async function coldThenWarm(workload: Workload) {
  await using sandbox = await createProject(rauf, workload);
  const cold = await runRauf(sandbox, workload);
  const { tasks } = workload;
  const more = tasks.map((task, index) => ({ ...task, id: idOf(tasks.length + index + 1) }));
  installAgent(sandbox, more);
  writeBacklog(sandbox, [...tasks.map(doneItemOf), ...more.map(itemOf)]);
  sandbox.commit();
  return { cold, warm: await runRauf(sandbox, { ...workload, tasks: more }) };
}

async function slowVerify({ peers, runs }: Settings): Promise<Row> {
  const workload = { tasks: tasksOf(16, () => ({ ms: 2000 })), workers: 8, verify: "sleep 1" };
  const ours = await repeat(runs ?? 3, () => timeRauf(workload));
  return {
    Work: "16 items of 2 s, verify takes 1 s; 8 workers",
    rauf: figure(ours),
    ...Object.fromEntries(peers.map(({ name }) => [name, "does not verify"])),
    ...against("8 s", median(ours) <= 8000),
  };
}

/** How many times as fast rauf is as the faster peer. */
function leadCell(lead: number | undefined): Row {
  return lead === undefined ? {} : { Lead: times(lead) };
}

function isAtLeast(lead: number | undefined, target: number): boolean | undefined {
  return lead === undefined ? undefined : lead >= target;
}
