import { setTimeout as delay } from "node:timers/promises";
import { hasCode } from "../../schemas/error.ts";
import {
  ownIdentity,
  type ProcessEntry,
  type ProcessIdentity,
  processTable,
} from "./process-table.ts";

const KILL_PATIENCE_MS = 5000;

/** The processes that descend from something we started. */
export interface ProcessTree {
  /** The start of an environment entry that they inherit, and keep when they are re-parented. */
  tag: string;
  /** The processes that we started, each the leader of its own group. */
  leaders: ProcessIdentity[];
  /** No member is older than this start time. */
  since: number;
  /** A member that is sent no SIGTERM, since it ends with the others. */
  wrapper?: number;
  /** Takes the place of SIGTERM for as long as a leader runs. */
  stopSignal?: NodeJS.Signals;
}

/** Sends SIGTERM, then SIGKILL after the grace, until no member is left. Returns how many there were. */
export async function endTree(tree: ProcessTree, graceMs: () => number): Promise<number> {
  const began = Date.now();
  const asked = new Map<number, ProcessIdentity & { signal: NodeJS.Signals }>();
  for (let pause = 2; ; pause = Math.min(pause * 2, 100)) {
    const members = findMembers(tree, [...asked.values()]);
    const overdueMs = Date.now() - began - graceMs();
    // A process in uninterruptible sleep outlives even SIGKILL; waiting for it would hang the run.
    if (members.length === 0 || overdueMs > KILL_PATIENCE_MS) return asked.size;
    const hasLeader = members.some(({ pid }) => tree.leaders.some((leader) => leader.pid === pid));
    const signal = (hasLeader && tree.stopSignal) || "SIGTERM";
    for (const member of members) {
      if (overdueMs >= 0) sendSignal(member.pid, "SIGKILL");
      else if (asked.get(member.pid)?.signal !== signal && member.pid !== tree.wrapper)
        sendSignal(member.pid, signal);
      asked.set(member.pid, { ...member, signal });
    }
    await delay(pause);
  }
}

function findMembers(
  { tag, leaders, since }: ProcessTree,
  known: ProcessIdentity[],
): ProcessEntry[] {
  const all = processTable.list();
  const candidates = all.filter(
    (entry) => entry.startTime >= since && entry.pid !== ownIdentity().pid,
  );
  // A group's id is not reused while it has members, so it is ours unless a stranger has the pid.
  const groups = leaders
    .filter(
      (leader) =>
        !all.some(({ pid, startTime }) => pid === leader.pid && startTime !== leader.startTime),
    )
    .map((leader) => leader.pid);
  const members = new Set(
    candidates.filter(
      ({ pid, group, startTime }) =>
        groups.includes(group) ||
        known.some((member) => member.pid === pid && member.startTime === startTime) ||
        `\0${processTable.environment(pid)}`.includes(`\0${tag}`),
    ),
  );
  for (const member of members) {
    for (const entry of candidates) if (entry.parent === member.pid) members.add(entry);
  }
  return [...members];
}

/** It is no error if the process has ended meanwhile. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (!hasCode(error, "ESRCH", "EPERM")) throw error;
  }
}
