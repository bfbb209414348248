import path from "node:path";
import * as z from "zod";
import type { Checkout } from "../../git/checkout.ts";
import { listDirectory } from "../../system/files.ts";
import { readOwnJson } from "../../system/json-file.ts";

/** All that is needed to save a slot's work after a crash, even without `state.json`. */
const slotRecordSchema = z.object({
  slot: z.int(),
  /** Slots belong to the checkout, whichever backlog uses them. The folders are relative to it. */
  backlog: z.object({ key: z.string(), project: z.string(), root: z.string() }),
  branch: z.string(),
  itemId: z.string(),
  inPlace: z.boolean(),
  /** The commit that HEAD should be at. */
  base: z.string(),
  /** Paths that were ignored or untracked before the agent began. They are never staged or removed. */
  protectedPaths: z.array(z.string()),
  /** While an agent may write, the working tree is the work. At any other time `work` is. */
  editing: z.boolean(),
  work: z.object({ base: z.string(), tree: z.string() }).optional(),
  claim: z.object({ summary: z.string().optional() }).optional(),
  agentMessages: z.array(z.string()),
  /** A merge has touched the work, so it may hold conflict markers. */
  merged: z.boolean(),
  /** Parked work that could not be brought back. */
  leftParked: z.string().optional(),
  landing: z
    .object({
      parent: z.string(),
      /** The tree that was verified. */
      tree: z.string(),
      completedAt: z.string().nullish(),
      /** A commit of that tree in a worktree, which the checkout is being moved to. */
      commit: z.string().optional(),
    })
    .optional(),
});

export type SlotRecord = z.infer<typeof slotRecordSchema>;

export function recordFile({ gitDir }: Checkout, slot: number): string {
  return path.join(gitDir, "rauf", "slots", `${slot}.json`);
}

export function readRecord(checkout: Checkout, slot: number): SlotRecord | undefined {
  return readOwnJson(recordFile(checkout, slot), slotRecordSchema);
}

export function recordedSlots(checkout: Checkout): SlotRecord[] {
  return listDirectory(path.dirname(recordFile(checkout, 0)))
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => readRecord(checkout, Number.parseInt(name)) ?? []);
}
