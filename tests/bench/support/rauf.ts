import type { Item } from "../../../schemas/backlog.ts";
import type { LoopEvent } from "../../../schemas/events.ts";
import { readEvents } from "../../../services/events/event-log.ts";
import { faultOf } from "./agent.ts";
import { check } from "./check.ts";
import { createProject, type Runner, type Workload } from "./runner.ts";
import { RAUF, type Sandbox } from "./sandbox.ts";
import { itemOf, type Task } from "./tasks.ts";

const BACKLOG = ".rauf/backlog.json";
const EVENTS = ".rauf/events.ndjson";
export const PROGRESS = ".rauf/progress.md";

/** As `rauf install` leaves it: no setting is changed for the benchmark. */
export const rauf: Runner = {
  name: "rauf",
  async setUp(sandbox, { tasks, verify }) {
    await sandbox.rauf(["install", ".", "--yes", ...(verify ? ["--test-cmd", verify] : [])]);
    writeBacklog(sandbox, tasks.map(itemOf));
  },
  command: (workload) => [...RAUF, ...runArguments(workload)],
};

export function writeBacklog(sandbox: Sandbox, items: Item[]): void {
  sandbox.write(BACKLOG, { project: "bench", description: "", items });
}

export async function timeRauf(workload: Workload): Promise<number> {
  await using sandbox = await createProject(rauf, workload);
  return await runRauf(sandbox, workload);
}

/** Runs the backlog to its end, and gives the time that it took. */
export async function runRauf(sandbox: Sandbox, workload: Workload): Promise<number> {
  const { ms } = await sandbox.rauf(runArguments(workload));
  checkLanded(sandbox, workload.tasks);
  if (workload.verify) {
    const verified = eventsOf(sandbox, "item_completed").filter((event) => event.verified);
    check(verified.length === workload.tasks.length, "rauf did not verify every item.");
  }
  return ms;
}

/** Each task's file is in the branch, and each has exactly one commit. */
export function checkLanded(sandbox: Sandbox, tasks: Task[]): void {
  const fault = faultOf(sandbox, tasks);
  check(fault === undefined, `rauf: ${fault}.`);
  const commits = sandbox.git("log", "--format=%(trailers:key=Rauf-Item,valueonly)").split("\n");
  for (const { id } of tasks) {
    const made = commits.filter((itemId) => itemId === id).length;
    check(made === 1, `rauf made ${made} commits for item ${id}.`);
  }
}

/** The events of the current run, or those of one type. */
export function eventsOf<Type extends LoopEvent["type"]>(sandbox: Sandbox, type?: Type) {
  const events: LoopEvent[] = [];
  readEvents(sandbox.path(EVENTS), { types: type && [type] }, (event) => void events.push(event));
  return events.filter(
    (event): event is Extract<LoopEvent, { type: Type }> => !type || event.type === type,
  );
}

function runArguments({ workers, eager }: Workload): string[] {
  const parallel = workers ? ["--parallel", String(workers)] : [];
  return ["loop", "run", ".", ...parallel, ...(eager ? ["--eager"] : [])];
}
