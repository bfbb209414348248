import { availableParallelism } from "node:os";
import { figure, median, over, repeat, time } from "../support/figures.ts";
import { against, type Group } from "../support/group.ts";
import { timeRauf } from "../support/rauf.ts";
import { timeVerify } from "../support/runner.ts";
import { tasksOf } from "../support/tasks.ts";

const ITEMS = 8;
const AGENT_MS = 6000;
const VERIFY_MS = 2500;

export const busyVerify: Group = {
  async *measure({ runs = 3, scale }) {
    const [agentMs, verifyMs] = [AGENT_MS * scale, VERIFY_MS * scale];
    const tasks = tasksOf(ITEMS, () => ({ ms: agentMs }));
    const workload = { tasks, workers: 4, verify: busyFor(verifyMs) };
    const rounds = await repeat(runs, async () => ({
      alone: await timeVerify(workload),
      whole: await timeRauf(workload),
    }));
    const alone = rounds.map((round) => round.alone);
    const durations = rounds.map(({ whole }) => whole);
    // No verify can start before an agent has ended, and from then on the cores are the limit.
    const limit = agentMs + ITEMS * median(alone);
    yield {
      rauf: figure(durations),
      "One verify alone": figure(alone),
      "The CPU's limit": time(limit),
      Over: over(median(durations), limit),
      ...against("+10%", median(durations) <= 1.1 * limit),
    };
  },
};

/** One process for each core. Each ends when it has used that much CPU time, however long it takes. */
function busyFor(ms: number): string {
  const spin = `for (;;) { const { user, system } = process.cpuUsage(); if (user + system > ${1000 * ms}) break }`;
  return `seq ${availableParallelism()} | xargs -n 1 -P 0 node -e '${spin}'`;
}
