import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { listDirectory } from "../../../services/system/files.ts";
import { check } from "../support/check.ts";
import { size, sum, times } from "../support/figures.ts";
import { scaledTasks } from "../support/graphs.ts";
import { against, type Group, type Row } from "../support/group.ts";
import { BACKLOG, checkLanded, PROGRESS, rauf, runRauf, writeBacklog } from "../support/rauf.ts";
import { REAL_GRAPHS } from "../support/real-graphs.ts";
import { createProject } from "../support/runner.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { idOf, itemOf, prose, tasksOf } from "../support/tasks.ts";

const CAP = 12_000;
const ITEM_BYTES = 4400;
const NOTE_BYTES = 1500;
const INSTRUCTIONS = ".rauf/RAUF.md";

/** Keeps the prompt, and the two files as they were when it was made. Then it leaves a note. */
const RECORD = `mkdir -p "$SCRATCH/prompts" "$SCRATCH/embedded"
printf '%s\\n' "$prompt" > "$SCRATCH/prompts/$id.$$"
cat ${BACKLOG} ${PROGRESS} | wc -c > "$SCRATCH/embedded/$id"
echo "$id: ${prose(NOTE_BYTES)}" >> ${PROGRESS}`;

export const prompt: Group = {
  title: "Prompt size",
  async *measure() {
    yield await wholeRun();
    yield await largestPrompt();
  },
};

async function wholeRun(): Promise<Row> {
  const graph = scaledTasks(REAL_GRAPHS["stage-exit-coverage"] ?? []);
  const tasks = graph.map((task) => ({ ...task, ms: 0, bytes: ITEM_BYTES }));
  const workload = { tasks, extra: RECORD };
  await using sandbox = await createProject(rauf, workload);
  await runRauf(sandbox, workload);
  const prompts = recorded(sandbox, "prompts");
  check(prompts.length === tasks.length, `The agent saw ${prompts.length} prompts.`);
  const ours = sum(prompts.map((text) => Buffer.byteLength(text)));
  const fixed = sum(tasks.map((task) => fixedBytes(sandbox, itemOf(task))));
  const embedded = fixed + sum(recorded(sandbox, "embedded").map(Number));
  return {
    What: `All prompts of a run of ${tasks.length} items of ${size(ITEM_BYTES)}`,
    rauf: size(ours),
    "Compared with": `${size(embedded)} with both files embedded (computed, not run): ${times(embedded / ours)}`,
  };
}

/** A retry after a long verify failure, of an item with many dependencies, with 1 MB of notes. */
async function largestPrompt(): Promise<Row> {
  const needs = Array.from({ length: 30 }, (_, index) => idOf(index + 1));
  const lastId = idOf(needs.length + 1);
  const tasks = tasksOf(1000, (index) => ({
    bytes: 4000,
    needs: index === needs.length ? needs : [],
  }));
  const verify = `[ ! -e work-${lastId}.txt ] || ! mkdir "$SCRATCH/failed" || { seq 100000; false; }`;
  await using sandbox = await createProject(rauf, { tasks, verify, extra: RECORD });
  const items = tasks.map(itemOf).map((item) => ({ ...item, title: `${item.title} ${prose(60)}` }));
  writeBacklog(sandbox, items);
  sandbox.write(PROGRESS, `${prose(100)}\n`.repeat(10_000));
  sandbox.commit();
  await sandbox.rauf(["loop", "run", ".", "--iterations", String(needs.length + 2)], 4);
  checkLanded(sandbox, tasks.slice(0, needs.length + 1));
  const [largest = ""] = recorded(sandbox, "prompts").toSorted((a, b) => b.length - a.length);
  check(largest.includes("99999"), "The largest prompt is not the retry's.");
  const extra = Buffer.byteLength(largest) - fixedBytes(sandbox, items[needs.length]);
  return {
    What: "The largest prompt with 1,000 items of 4 KB",
    rauf: size(Buffer.byteLength(largest)),
    "Compared with": `${size(extra)} more than \`RAUF.md\` and the item`,
    ...against(`${size(CAP)} more`, extra <= CAP),
  };
}

/** What any prompt for the item has. */
function fixedBytes(sandbox: Sandbox, item: unknown): number {
  return statSync(sandbox.path(INSTRUCTIONS)).size + Buffer.byteLength(JSON.stringify(item));
}

function recorded({ scratch }: Sandbox, folder: string): string[] {
  const names = listDirectory(path.join(scratch, folder));
  return names.map((name) => readFileSync(path.join(scratch, folder, name), "utf8"));
}
