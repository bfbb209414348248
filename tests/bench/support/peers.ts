import { symlinkSync } from "node:fs";
import path from "node:path";
import { installPinned } from "../../../scripts/install-pinned.ts";
import { findTool } from "../../support/system-tools.ts";
import type { Runner } from "./runner.ts";
import { ROOT, type Sandbox } from "./sandbox.ts";
import { type Task, wordingOf } from "./tasks.ts";

export const PEER_VERSIONS = { "ralphy-cli": "4.7.2", "ralph-tui": "0.11.0", bun: "1.5.0" };

const FOLDER = path.join(ROOT, ".cache/peers");
const bin = (name: string) => path.join(FOLDER, "node_modules/.bin", name);

export const RALPH_TUI = [bin("bun"), bin("ralph-tui")];

const ralphy: Runner = {
  name: "ralphy-cli",
  setUp(sandbox, { tasks }) {
    linkWhich(sandbox);
    const depths = depthsOf(tasks);
    // It has no dependencies, only groups that run one after the other.
    const list = tasks.map((task) => {
      const { title, description } = wordingOf(task);
      return { title, description, completed: false, parallel_group: depths.get(task.id) ?? 1 };
    });
    sandbox.write("PRD.json", {
      tasks: list.toSorted((a, b) => a.parallel_group - b.parallel_group),
    });
  },
  command: ({ workers }) => [
    ...[bin("ralphy"), "--json", "PRD.json"],
    ...(workers ? ["--parallel", "--max-parallel", String(workers)] : []),
  ],
};

export const ralphTui: Runner = {
  name: "ralph-tui",
  setUp(sandbox, { tasks }) {
    linkWhich(sandbox);
    const userStories = tasks.map((task) => {
      const { id, priority, needs } = task;
      return { id, ...wordingOf(task), priority, passes: false, dependsOn: needs };
    });
    sandbox.write("prd.json", { name: "bench", branchName: "bench", userStories });
    // Without the version it would upgrade its settings, which downloads skills.
    const settings = ['configVersion = "2.1"', "autoCommit = true", "iterationDelay = 0"];
    sandbox.write(".ralph-tui/config.toml", `${settings.join("\n")}\n`);
  },
  command: ({ tasks, workers }) => [
    ...[...RALPH_TUI, "run", "--prd", "prd.json", "--headless", "--no-setup", "--no-notify"],
    ...["--iterations", String(2 * tasks.length)],
    ...(workers ? ["--parallel", String(workers), "--direct-merge"] : ["--serial"]),
  ],
};

/** They take 900 MB, so they are no dependency. */
export async function installPeers(): Promise<Runner[]> {
  await installPinned(FOLDER, PEER_VERSIONS, ["bun"]);
  return [ralphy, ralphTui];
}

/** The peers look for `claude` with `which`. */
function linkWhich(sandbox: Sandbox): void {
  const which = findTool("which");
  if (which) symlinkSync(which, path.join(sandbox.bin, "which"));
}

function depthsOf(tasks: Task[]): Map<string, number> {
  const depths = new Map<string, number>();
  for (const { id, needs } of tasks) {
    depths.set(id, 1 + Math.max(0, ...needs.map((need) => depths.get(need) ?? 0)));
  }
  return depths;
}
