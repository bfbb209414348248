import type { Item } from "../../../schemas/backlog.ts";
import { RaufError } from "../../../schemas/error.ts";
import { type ImportedTask, type EntryList, FINISHED, type LeftOut, quoted } from "./entry.ts";

/** The dependencies among a list's entries, once some are left out and some are items already. */
export function createGraph(
  { entries, isTracker }: EntryList,
  file: string,
  findItem: (label: string, entry?: ImportedTask) => Item | undefined,
) {
  const byLabel = indexByLabel(entries, file);
  const itemOf = (label: string) => findItem(label, byLabel.get(label));
  const leftOut = leftOutAmong(entries, (label) => itemOf(label) !== undefined);

  /** What an entry is to wait for, and in words what it depends on and cannot wait for. */
  function needsOf(entry: ImportedTask) {
    const labels: string[] = [];
    const unmet: string[] = [];
    const needs = new Set(waitsFor(entry));
    for (const need of needs) {
      const other = byLabel.get(need);
      const why = leftOut.get(need);
      const isStated = entry.dependsOn?.includes(need);
      if (other && why) {
        // It takes the place of an entry that is left out, or the chain would break there.
        for (const further of waitsFor(other)) if (further !== entry.label) needs.add(further);
        if (isStated && why.work === "dropped")
          unmet.push(`${quoted(other)}, which is ${why.reason}`);
      } else if (other ?? itemOf(need)) labels.push(need);
      else if (isStated && isTracker) unmet.push(`${need}, which is not in the list`);
      else if (isStated) {
        const problem = `${entry.label} depends on ${need}, which is not in the file.`;
        throw refusal(file, `${problem} Add it, or drop that.`);
      }
    }
    return { labels, unmet };
  }
  return { leftOut, itemOf, needsOf };
}

function waitsFor({ dependsOn = [], after = [] }: ImportedTask): string[] {
  return [...dependsOn, ...after];
}

/** An entry is left out too if it depends on one that is put off, and so cannot start. */
function leftOutAmong(entries: ImportedTask[], isItem: (label: string) => boolean) {
  const leftOut = new Map<string, LeftOut>();
  for (const { label, leftOut: why } of entries) {
    if (why && !(why.work === "put off" && isItem(label))) leftOut.set(label, why);
  }
  const held = new Set(entries.filter(({ label }) => leftOut.get(label)?.work === "put off"));
  for (const cause of held) {
    for (const entry of entries.filter(({ dependsOn }) => dependsOn?.includes(cause.label))) {
      const why = leftOut.get(entry.label);
      if (why === FINISHED || why?.work === "dropped" || isItem(entry.label)) continue;
      leftOut.set(entry.label, why ?? { reason: `waiting for ${quoted(cause)}` });
      held.add(entry);
    }
  }
  return leftOut;
}

function indexByLabel(entries: ImportedTask[], file: string): Map<string, ImportedTask> {
  const byLabel = new Map<string, ImportedTask>();
  for (const entry of entries) {
    const { label, title, leftOut } = entry;
    if (!leftOut && !title.trim()) throw refusal(file, `entry ${label} has no title. Give it one.`);
    const twin = byLabel.get(label);
    if (twin && !(twin.leftOut && leftOut)) {
      throw refusal(file, `two entries have the id ${label}. Give each its own.`);
    }
    byLabel.set(label, entry);
  }
  return byLabel;
}

function refusal(file: string, problem: string): RaufError {
  return new RaufError("VALIDATION_ERROR", `${file}: ${problem}`, { file });
}
