import { faultOf, installAgent } from "./agent.ts";
import { check } from "./check.ts";
import { figure, median } from "./figures.ts";
import { Sandbox } from "./sandbox.ts";
import type { Task } from "./tasks.ts";

export interface Workload {
  tasks: Task[];
  /** Absent for a serial run. */
  workers?: number;
  eager?: boolean;
  /** Writes the rest of the project. */
  addFiles?: (sandbox: Sandbox) => void;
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

export async function createProject(runner: Runner, workload: Workload): Promise<Sandbox> {
  const sandbox = new Sandbox();
  workload.addFiles?.(sandbox);
  installAgent(sandbox, workload.tasks, workload.extra);
  await runner.setUp(sandbox, workload);
  sandbox.commitAll();
  // As in a clone. Loose, the objects would set off git's housekeeping in the middle of a run.
  if (workload.addFiles) sandbox.git("gc", "--quiet");
  return sandbox;
}

/** From the start of the process to its exit, in a new project. Its agent runs the verify command. */
export async function timePeer(peer: Runner, workload: Workload): Promise<Outcome> {
  const extra = `(${workload.verify}) >/dev/null 2>&1 || { rm "work-$id.txt"; exit 1; }`;
  await using sandbox = await createProject(peer, { ...workload, extra });
  const { ms } = await sandbox.start(peer.command(workload)).exit;
  return { ms, fault: faultOf(sandbox, workload.tasks) };
}

/** What the verify command takes with no runner around it. */
export async function timeVerify({ verify = "", addFiles }: Workload): Promise<number> {
  await using sandbox = new Sandbox();
  addFiles?.(sandbox);
  const exit = await sandbox.start(["sh", "-c", verify]).exit;
  check(exit.code === 0, `Verify failed:\n${exit.output()}`);
  return exit.ms;
}

export function medianTime(outcomes: Outcome[]): number {
  return median(outcomes.map(({ ms }) => ms));
}

export function describeOutcomes(outcomes: Outcome[]): string {
  const fault = outcomes.find((outcome) => outcome.fault)?.fault;
  return [figure(outcomes.map(({ ms }) => ms)), ...(fault ? [fault] : [])].join("; ");
}
