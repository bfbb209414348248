import { formatDuration } from "./format.ts";

/** What `loop run --dry-run` shows. Times count `estimatedIterations`, by default one per item. */
export interface RunPlan {
  workers: number;
  provider: string;
  verifyCommand: string;
  maxIterations: number;
  /** The items that can run, in the order in which they would start. */
  order: { itemId: string; title: string; slot: number; start: number; end: number }[];
  /** The longest chain of dependencies. No number of workers beats it. */
  criticalPath: string[];
  /** How much faster than one worker the backlog would finish, for the chosen and other sizes. */
  speedUps: { workers: number; speedUp: number }[];
  /** From the project's last runs, if it has any: the usual times, and the backlog's if nothing fails. */
  times?: {
    agentMs: number;
    verifyMs: number;
    verifiesAtOnce: number;
    eager: boolean;
    /** Without `--eager`, and with it. */
    totalMs: number;
    eagerMs: number;
  };
  /** Pending items that cannot run, each with the unfinished items that it needs. */
  stuck: { itemId: string; waitsFor: string[] }[];
}

type Times = NonNullable<RunPlan["times"]>;

export function describeTimes(times: Times): string {
  const { agentMs, verifyMs, verifiesAtOnce, eager, totalMs, eagerMs } = times;
  const verify =
    verifyMs > 0 ? `, and verify ${formatDuration(verifyMs)} (${verifiesAtOnce} at a time)` : "";
  return `About ${formatDuration(eager ? eagerMs : totalMs)} if nothing fails: in the last runs an agent took ${formatDuration(agentMs)}${verify}.`;
}

export function describeEager({ eager, totalMs, eagerMs }: Times): string {
  return eager
    ? `Without --eager it would take about ${formatDuration(totalMs)}.`
    : `With --eager it would take about ${formatDuration(eagerMs)}, but agents may spend tokens on work that then has to wait.`;
}
