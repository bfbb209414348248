import { faultOf, installAgent } from "./agent.ts";
import { figure, median } from "./figures.ts";
import { Sandbox } from "./sandbox.ts";
import type { Task } from "./tasks.ts";

export interface Workload {
  tasks: Task[];
  /** Absent for a serial run in the checkout. */
  workers?: number;
  /** How many other files the repository has. */
  files?: number;
  verify?: string;
  /** More for the agent to do. See `installAgent`. */
  extra?: string;
}

/** A program that works through a list of tasks. */
export interface Runner {
  name: string;
  /** Writes the tasks and its settings in its own format. */
  setUp(sandbox: Sandbox, workload: Workload): Promise<void> | void;
  command(workload: Workload): string[];
}

export interface Outcome {
  ms: number;
  fault?: string;
}

const FILES_PER_FOLDER = 100;

export async function createProject(runner: Runner, workload: Workload): Promise<Sandbox> {
  const sandbox = new Sandbox();
  for (let file = 0; file < (workload.files ?? 0); file++) {
    const folder = Math.floor(file / FILES_PER_FOLDER);
    sandbox.write(`src/${folder}/${file}.js`, `export const value = ${file};\n`.repeat(20));
  }
  installAgent(sandbox, workload.tasks, workload.extra);
  await runner.setUp(sandbox, workload);
  sandbox.commit();
  // As in a clone. Loose, the objects would set off git's housekeeping in the middle of a run.
  if (workload.files) sandbox.git("gc", "--quiet");
  return sandbox;
}

/** From the start of the process to its exit, in a new project. */
export async function timeRunner(runner: Runner, workload: Workload): Promise<Outcome> {
  await using sandbox = await createProject(runner, workload);
  const { ms } = await sandbox.start(runner.command(workload)).exit;
  return { ms, fault: faultOf(sandbox, workload.tasks) };
}

export function medianTime(outcomes: Outcome[]): number {
  return median(outcomes.map(({ ms }) => ms));
}

export function describeOutcomes(outcomes: Outcome[]): string {
  const fault = outcomes.find((outcome) => outcome.fault)?.fault;
  return [figure(outcomes.map(({ ms }) => ms)), ...(fault ? [fault] : [])].join("; ");
}
