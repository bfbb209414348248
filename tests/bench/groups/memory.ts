// Reads /proc, so it needs Linux.
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { check } from "../support/check.ts";
import { count, figure, median, repeat, size } from "../support/figures.ts";
import { against, type Group } from "../support/group.ts";
import { checkLanded, rauf } from "../support/rauf.ts";
import { createProject, type Workload } from "../support/runner.ts";
import { prose, tasksOf } from "../support/tasks.ts";

const TOOL_RESULT = JSON.stringify({
  type: "user",
  message: { content: [{ type: "tool_result", tool_use_id: "tool", content: prose(10_000) }] },
});
const FLOODS = {
  "tool results of 10 KB": (bytes: number) => `yes '${TOOL_RESULT}' | head -c ${bytes}`,
  "one line": (bytes: number) => `head -c ${bytes} /dev/zero | tr '\\0' x`,
};

export const memory: Group = {
  async *measure({ runs = 1, scale }) {
    async function row(work: string, workload: Workload, limit: number) {
      const peaks = await repeat(runs, () => peakMemory(workload));
      return {
        Work: work,
        "Peak memory": figure(peaks, size),
        ...against(size(limit), median(peaks) < limit),
      };
    }
    const bytes = Math.round(1e9 * scale);
    const floods = Object.entries(FLOODS).map(([form, flood]) => {
      // The signal comes after the flood, and only if all of it was taken.
      const workload = { tasks: tasksOf(1), extra: `${flood(bytes)} || exit 1; echo` };
      return row(`The agent prints ${size(bytes)} as ${form}`, workload, 150e6);
    });
    const tasks = tasksOf(Math.round(1000 * scale), () => ({ bytes: 4000 }));
    const long = row(`A run of ${count(tasks.length)} items of 4 KB`, { tasks }, 200e6);
    yield* await Promise.all([...floods, long]);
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
