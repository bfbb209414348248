// Reads /proc, so it needs Linux.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { check } from "../support/check.ts";
import { figure, median, repeat, size, sum } from "../support/figures.ts";
import { against, type Group } from "../support/group.ts";
import { checkLanded, eventsOf, rauf } from "../support/rauf.ts";
import { createProject, type Workload } from "../support/runner.ts";
import { until } from "../support/sandbox.ts";
import { prose, tasksOf } from "../support/tasks.ts";

const SLEEP_WINDOW_MS = 3000;

const TOOL_RESULT = JSON.stringify({
  type: "user",
  message: { content: [{ type: "tool_result", tool_use_id: "tool", content: prose(10_000) }] },
});
const FLOODS = {
  "tool results of 10 KB": `yes '${TOOL_RESULT}' | head -c 1000000000`,
  "one line": "head -c 1000000000 /dev/zero | tr '\\0' x",
};

const HIT_LIMIT = `echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","rateLimitType":"five_hour","resetsAt":'$(($(date +%s) + 3600))'}}'
echo '{"type":"result","subtype":"success","is_error":true,"result":"You have hit your limit"}'
exit 1`;

export const resources: Group = {
  title: "Memory and idle CPU",
  async *measure({ runs }) {
    async function memoryRow(what: string, workload: Workload, limit: number) {
      const peaks = await repeat(runs ?? 1, () => peakMemory(workload));
      return {
        What: what,
        rauf: figure(peaks, size),
        ...against(size(limit), median(peaks) < limit),
      };
    }
    for (const [form, flood] of Object.entries(FLOODS)) {
      // The signal comes after the flood, and only if all of it was taken.
      const workload = { tasks: tasksOf(1), extra: `${flood} || exit 1; echo` };
      yield await memoryRow(`Peak memory, the agent prints 1 GB as ${form}`, workload, 150e6);
    }
    const tasks = tasksOf(1000, () => ({ bytes: 4000 }));
    yield await memoryRow("Peak memory over a run of 1,000 items of 4 KB", { tasks }, 200e6);
    const shares = await sleepingShares(runs ?? 3);
    yield {
      What: "Share of a core while asleep at a usage limit",
      rauf: figure(shares, (share) => `${(100 * share).toFixed(2)}%`),
      ...against("0.5%", median(shares) < 0.005),
    };
  },
};

/** The kernel's high-water mark of the runner's resident memory, last read just before it exits. */
async function peakMemory(workload: Workload): Promise<number> {
  await using sandbox = await createProject(rauf, workload);
  const { child, exit } = sandbox.start(rauf.command(workload));
  let peak = 0;
  // Until Node has reaped the child, its entry stays in /proc.
  while (child.exitCode === null && child.signalCode === null) {
    const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
    peak = Math.max(peak, 1024 * Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0));
    await delay(10);
  }
  const { code } = await exit;
  check(code === 0 && peak > 0, `rauf exited ${code}, with a peak of ${peak} bytes.`);
  checkLanded(sandbox, workload.tasks);
  return peak;
}

async function sleepingShares(runs: number): Promise<number[]> {
  const workload = { tasks: tasksOf(32, () => ({ bytes: 4000 })), extra: HIT_LIMIT };
  await using sandbox = await createProject(rauf, workload);
  const { child } = sandbox.start(rauf.command(workload));
  await until("the loop to sleep", () => eventsOf(sandbox, "sleep_start").length > 0);
  await delay(1000);
  const shares = await repeat(runs, async () => {
    const before = cpuMs(child.pid);
    await delay(SLEEP_WINDOW_MS);
    return (cpuMs(child.pid) - before) / SLEEP_WINDOW_MS;
  });
  check(eventsOf(sandbox, "sleep_end").length === 0, "The loop woke up.");
  return shares;
}

/** Over all its threads. `schedstat` counts nanoseconds, where `stat` counts only ticks of 10 ms. */
function cpuMs(pid: number | undefined): number {
  const threads = `/proc/${pid}/task`;
  const read = (thread: string) => readFileSync(path.join(threads, thread, "schedstat"), "utf8");
  return sum(readdirSync(threads).map((thread) => Number.parseInt(read(thread)))) / 1e6;
}
