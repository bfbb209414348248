import type { Item } from "../../../schemas/backlog.ts";
import { ITEM_STATUSES, ITEM_TYPES, PRIORITIES } from "../../../schemas/item-values.ts";
import { oneLine } from "../../../schemas/text.ts";
import { meantValue } from "../../system/near-miss.ts";
import type { ItemDraft } from "../add-items.ts";

/** One task of an imported file, finished or not. Every format's reader gives these. */
export interface ImportedTask extends ItemDraft {
  /** Its name in `dependsOn` and `after`, and the same when the file is read again. */
  label: string;
  /** Where the file has it: its id, or the heading above it. */
  place?: string;
  /** Where it is from, if the file's name and `place` would not say. */
  origin?: string;
  /** The entries that it waits for only because they come before it. */
  after?: string[];
  leftOut?: LeftOut;
  /** The items that release 1.0 made of it, unless that was one with this place and title. */
  formerItems?: Pick<ImportedTask, "place" | "title">[];
}

/** Why an entry becomes no item. */
export interface LeftOut {
  /** Completes "It is …". */
  reason: string;
  /** Work that is put off holds back what depends on it. Work that is dropped does not. */
  work?: "put off" | "dropped";
}

export interface EntryList {
  entries: ImportedTask[];
  /** The file that was read, if there was one. */
  file?: string;
  /** Tells apart the lists that one file holds, at once or over time. */
  scope?: string;
  /** A tracker's labels are unique everywhere, and its list may be only a selection. */
  isTracker?: boolean;
  /** The headings of the text that belongs to no entry. */
  otherSections?: string[];
}

export const FINISHED: LeftOut = { reason: "finished" };
export const CANCELLED: LeftOut = { reason: "cancelled", work: "dropped" };

/** An entry that is "blocked" by its dependencies is work like any other. */
export function leftOutFor(status: string, dependsOn: string[] = []): LeftOut | undefined {
  const word = status.toLowerCase().replace(/[^a-z]/g, "");
  if (meantValue(word, ITEM_STATUSES) === "done") return FINISHED;
  if (/^(cancell?ed|wont(do|fix)|skipped|dropped|obsolete)$/.test(word)) return CANCELLED;
  if (/^(tombstone|deleted)$/.test(word)) return { reason: "deleted", work: "dropped" };
  if (/^(in)?review$/.test(word)) return { reason: "in review" };
  const isHeld = /^(deferred|onhold|draft|pinned)$/.test(word);
  if (isHeld || (word === "blocked" && dependsOn.length === 0)) {
    return { reason: status.toLowerCase(), work: "put off" };
  }
  return undefined;
}

/** The first of these words, such as an issue's labels, that names an item type. */
export function typeAmong(words: string[]): Item["type"] | undefined {
  return words.map((word) => meantValue(word, ITEM_TYPES)).find(Boolean);
}

export function priorityAmong(words: string[]): Item["priority"] | undefined {
  return words.map((word) => meantValue(word, PRIORITIES)).find(Boolean);
}

/** Makes the entries of each stage wait for those of the stage before it. */
export function inStages(stages: ImportedTask[][]): ImportedTask[] {
  return stages.flatMap((stage, index) => {
    const after = stages[index - 1]?.map(({ label }) => label);
    return stage.map((entry) => ({ ...entry, after }));
  });
}

export function quoted({ title }: Pick<ImportedTask, "title">): string {
  return `"${oneLine(title, 60)}"`;
}
