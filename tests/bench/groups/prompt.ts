import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { listDirectory } from "../../../services/system/files.ts";
import { check } from "../support/check.ts";
import { figure, median, repeat, size } from "../support/figures.ts";
import { against, type Group } from "../support/group.ts";
import { checkLanded, PROGRESS, rauf, writeBacklog } from "../support/rauf.ts";
import { createProject } from "../support/runner.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { idOf, itemOf, prose, tasksOf } from "../support/tasks.ts";

const CAP = 12_000;
const NOTE_BYTES = 1500;
const INSTRUCTIONS = ".rauf/RAUF.md";

/** Keeps the prompt, and leaves a note. */
const RECORD = `mkdir -p "$SCRATCH/prompts"
printf '%s\\n' "$prompt" > "$SCRATCH/prompts/$id.$$"
echo "$id: ${prose(NOTE_BYTES)}" >> ${PROGRESS}`;

export const prompt: Group = {
  async *measure({ runs = 1, scale }) {
    const results = await repeat(runs, () => largestPrompt(scale));
    const extras = results.map(({ extra }) => extra);
    yield {
      "The largest prompt": figure(
        results.map(({ bytes }) => bytes),
        size,
      ),
      "Beyond `RAUF.md` and the item": figure(extras, size),
      ...against(size(CAP), median(extras) <= CAP),
    };
  },
};

/** A retry after a long verify failure, of an item with many dependencies, with 1 MB of notes. */
async function largestPrompt(scale: number) {
  const needs = Array.from({ length: Math.ceil(30 * scale) }, (_, index) => idOf(index + 1));
  const lastId = idOf(needs.length + 1);
  const tasks = tasksOf(Math.round(1000 * scale), (index) => ({
    bytes: 4000,
    needs: index === needs.length ? needs : [],
  }));
  const verify = `[ ! -e work-${lastId}.txt ] || ! mkdir "$SCRATCH/failed" || { seq 100000; false; }`;
  await using sandbox = await createProject(rauf, { tasks, verify, extra: RECORD });
  const items = tasks.map(itemOf).map((item) => ({ ...item, title: `${item.title} ${prose(60)}` }));
  writeBacklog(sandbox, items);
  sandbox.write(PROGRESS, `${prose(100)}\n`.repeat(10_000));
  sandbox.commitAll();
  await sandbox.rauf(["loop", "run", ".", "--iterations", String(needs.length + 2)], 4);
  checkLanded(sandbox, tasks.slice(0, needs.length + 1));
  const [largest = ""] = recorded(sandbox, "prompts").toSorted((a, b) => b.length - a.length);
  check(largest.includes("99999"), "The largest prompt is not the retry's.");
  const extra = Buffer.byteLength(largest) - fixedBytes(sandbox, items[needs.length]);
  return { bytes: Buffer.byteLength(largest), extra };
}

/** What any prompt for the item has. */
function fixedBytes(sandbox: Sandbox, item: unknown): number {
  return statSync(sandbox.path(INSTRUCTIONS)).size + Buffer.byteLength(JSON.stringify(item));
}

function recorded({ scratch }: Sandbox, folder: string): string[] {
  const names = listDirectory(path.join(scratch, folder));
  return names.map((name) => readFileSync(path.join(scratch, folder, name), "utf8"));
}
