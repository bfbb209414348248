import * as z from "zod";
import type { Checkout } from "../git/checkout.ts";
import { remove, writeAtomic } from "../system/files.ts";
import { readOwnJson } from "../system/json-file.ts";
import { backlogNameSchema } from "./own-paths.ts";
import { checkoutFiles } from "./checkout-files.ts";

const fileMoveSchema = z.object({
  /** The path's bytes, one to a character. */
  bytes: z.string(),
  kind: z.enum(["write", "delete", "untrack", "submodule"]),
  /** What the checkout's file was like when the landing began. Any other is the user's, and stays. */
  before: z.string(),
});

/** A landing from just before it changes the checkout, until its item is done and its refs are gone. */
const landingRecordSchema = z.object({
  backlog: backlogNameSchema,
  itemId: z.string(),
  /** The ref of the item's work. The backlog forgets it when the item is done. */
  workRef: z.string(),
  /** Whether the run had a verify command. */
  verified: z.boolean().optional(),
  completedAt: z.string().nullish(),
  branch: z.string(),
  parent: z.string(),
  commit: z.string(),
  files: z.array(fileMoveSchema),
});

export type FileMove = z.infer<typeof fileMoveSchema>;
export type LandingRecord = z.infer<typeof landingRecordSchema>;

export function readLandingRecord(checkout: Checkout): LandingRecord | undefined {
  return readOwnJson(checkoutFiles(checkout).landing, landingRecordSchema);
}

export function writeLandingRecord(checkout: Checkout, record: LandingRecord): void {
  writeAtomic(checkoutFiles(checkout).landing, JSON.stringify(record));
}

export function removeLandingRecord(checkout: Checkout): void {
  remove(checkoutFiles(checkout).landing);
}
