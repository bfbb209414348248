import path from "node:path";
import type { Item } from "../../../schemas/backlog.ts";
import { someOf } from "../../../schemas/text.ts";
import type { Diff } from "../tree/diff.ts";
import { changedScripts } from "./changed-scripts.ts";
import { lostTests } from "./lost-tests.ts";
import { narrowedSettings } from "./narrowed-settings.ts";

/** One way in which a file makes verify ask less than it did. */
export interface Weakening {
  file: string;
  /** Follows the file's name in a sentence. */
  fact: string;
  /** The rest of the diff explains it. */
  ordinary?: boolean;
}

/** Finds what could make verify pass by asking less. What the item calls for is only a note. */
export async function weakenedTests(diff: Diff, item: Item, verifyCommand: string) {
  const found = await Promise.all([
    lostTests(diff),
    changedScripts(diff, verifyCommand),
    narrowedSettings(diff),
  ]);
  const text = [item.title, item.description, item.notes, ...item.acceptanceCriteria].join("\n");
  const named = new Set(text.split(/[^\w@+.-]+/).map((word) => word.replace(/\.+$/, "")));
  const isOrdinary = ({ file, ordinary }: Weakening) => ordinary || named.has(path.basename(file));

  const ordinary = found.flat().filter(isOrdinary);
  const suspect = found.flat().filter((each) => !isOrdinary(each));
  const notes = ordinary.length > 0 ? [factsOf(ordinary)] : [];
  if (suspect.length === 0) return { notes };
  const files = [...new Set(suspect.map(({ file }) => file))];
  return { notes, weakened: { files, facts: factsOf(suspect) } };
}

function factsOf(found: Weakening[]): string {
  return `${someOf(found.map(({ file, fact }) => `${file} ${fact}`))}.`;
}
