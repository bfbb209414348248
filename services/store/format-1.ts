import path from "node:path";
import * as z from "zod";
import type { Checkout } from "../git/checkout.ts";
import { backlogNameSchema } from "./own-paths.ts";
import { type BacklogPaths, userDirectory } from "./paths.ts";
import { listDirectory, writeAtomic } from "../system/files.ts";
import { readOwnJson } from "../system/json-file.ts";
import { checksum } from "../system/safe-name.ts";

/** What format version 1 kept of an item from its start until it had landed or was parked. */
const slotRecordSchema = z.object({
  slot: z.int(),
  backlog: backlogNameSchema,
  branch: z.string(),
  itemId: z.string(),
  /** Whether the agent worked in the checkout. If not, it had a worktree. */
  inPlace: z.boolean(),
  base: z.string(),
  /** What was ignored or untracked before the agent began. */
  protectedPaths: z.array(z.string()),
  /** While this is true the files are the work. At any other time `work` is. */
  editing: z.boolean(),
  work: z.object({ base: z.string(), tree: z.string() }).optional(),
  claim: z.object({ summary: z.string().optional() }).optional(),
  agentMessages: z.array(z.string()),
  /** The work may hold conflict markers. */
  merged: z.boolean(),
  /** Parked work that the attempt did not build on. */
  leftParked: z.string().optional(),
  /** `tree` has passed verify. `commit` is a worktree's, to which the checkout was being moved. */
  landing: z
    .object({
      parent: z.string(),
      tree: z.string(),
      completedAt: z.string().nullish(),
      commit: z.string().optional(),
    })
    .optional(),
  /** The upgrade adds this once it has screened `work`: the ref that the work gets. */
  ref: z.string().optional(),
});

export type SlotRecord = z.infer<typeof slotRecordSchema>;

/** The items that a killed run of format version 1 has left in the checkout, of any backlog. */
export function slotRecords(checkout: Checkout): SlotRecord[] {
  const { slots } = filesOfFormat1(checkout);
  return listDirectory(slots)
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => readOwnJson(path.join(slots, name), slotRecordSchema) ?? []);
}

export function writeSlotRecord(checkout: Checkout, record: SlotRecord): void {
  writeAtomic(slotFile(checkout, record), JSON.stringify(record));
}

export function slotFile(checkout: Checkout, { slot }: SlotRecord): string {
  return path.join(filesOfFormat1(checkout).slots, `${slot}.json`);
}

export function filesOfFormat1({ top, gitDir }: Checkout) {
  const pool = `${path.basename(top).replace(/[^\w.-]/g, "_")}-${checksum(top)}`;
  return {
    slots: path.join(gitDir, "rauf", "slots"),
    /** Has a folder for each slot, named by its number. */
    worktrees: path.join(userDirectory(), "worktrees", pool),
    /** The upgrade's own. */
    scratch: path.join(gitDir, "rauf", "upgrade"),
  };
}

export function backlogFilesOfFormat1({ privateDir }: BacklogPaths) {
  const kept = path.join(privateDir, "kept");
  const notes = listDirectory(privateDir).filter((name) => /^progress-\d+\.md$/.test(name));
  return {
    /** Copies of rauf's own files, from just before an agent started in the checkout. */
    kept,
    /** An ignored `progress.md` as a worktree was given it. */
    notesAsGiven: (slot: number) => path.join(privateDir, `progress-${slot}.md`),
    all: [kept, ...["staged", ...notes].map((name) => path.join(privateDir, name))],
  };
}
