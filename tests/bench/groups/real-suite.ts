import { cpSync, symlinkSync } from "node:fs";
import path from "node:path";
import { figure, repeat } from "../support/figures.ts";
import type { Group } from "../support/group.ts";
import { timeRauf } from "../support/rauf.ts";
import { describeOutcomes, timePeer, timeVerify } from "../support/runner.ts";
import { ROOT, type Sandbox } from "../support/sandbox.ts";
import { idOf, tasksOf } from "../support/tasks.ts";

const AGENT_MS = 3000;
const SOURCES = ["machines", "providers", "schemas", "services", "tests/support"];
const TESTS = "providers/reading";
const VERIFY = `node "$SCRATCH/node_modules/vitest/vitest.mjs" run --no-cache --testTimeout=60000 ${TESTS}`;

export const realSuite: Group = {
  comparesPeers: true,
  async *measure({ peers, runs = 3, scale }) {
    // Two chains of three.
    const tasks = tasksOf(6, (index) => ({
      ms: AGENT_MS * scale,
      needs: index > 1 ? [idOf(index - 1)] : [],
    }));
    const workload = { tasks, workers: 4, verify: VERIFY, addFiles: copySources };
    yield {
      What: "The tests alone, once",
      Time: figure(await repeat(runs, () => timeVerify(workload))),
    };
    for (const eager of [true, false]) {
      const durations = await repeat(runs, () => timeRauf({ ...workload, eager }));
      yield { What: eager ? "rauf `--eager`" : "rauf", Time: figure(durations) };
    }
    for (const peer of peers) {
      const outcomes = await repeat(runs, () => timePeer(peer, workload));
      yield { What: peer.name, Time: describeOutcomes(outcomes) };
    }
  },
};

/** The dependencies lie above the project and HOME, where every runner's copies find them. */
function copySources(sandbox: Sandbox): void {
  for (const folder of SOURCES) {
    cpSync(path.join(ROOT, folder), sandbox.path(folder), { recursive: true });
  }
  symlinkSync(path.join(ROOT, "node_modules"), path.join(sandbox.scratch, "node_modules"));
}
