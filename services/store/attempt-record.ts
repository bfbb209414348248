import path from "node:path";
import * as z from "zod";
import { workFactsSchema } from "../../schemas/work.ts";
import type { Checkout } from "../git/checkout.ts";
import { listDirectory, remove, writeAtomic } from "../system/files.ts";
import { readOwnJson } from "../system/json-file.ts";
import { backlogNameSchema } from "./own-paths.ts";
import { checkoutFiles } from "./checkout-files.ts";

/** All that is needed to save an agent's edits after a crash, even without `state.json`. */
const attemptRecordSchema = z.object({
  itemId: z.string(),
  slot: z.int(),
  backlog: backlogNameSchema,
  /** Where the workspace is, also after the project's folder has been renamed. */
  workspace: z.object({ directory: z.string(), records: z.string() }),
  base: z.string(),
  /** The tree that the agent was given. */
  tree: z.string(),
  /** What was known of the work before this attempt. */
  facts: workFactsSchema,
  /** The ref that the work gets, however often it is saved. */
  ref: z.string(),
});

export type AttemptRecord = z.infer<typeof attemptRecordSchema>;

export function writeAttemptRecord(checkout: Checkout, record: AttemptRecord): void {
  writeAtomic(fileOf(checkout, record), JSON.stringify(record));
}

export function removeAttemptRecord(checkout: Checkout, record: AttemptRecord): void {
  remove(fileOf(checkout, record));
}

export function attemptRecords(checkout: Checkout): AttemptRecord[] {
  const folder = checkoutFiles(checkout).attempts;
  return listDirectory(folder)
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => readOwnJson(path.join(folder, name), attemptRecordSchema) ?? []);
}

function fileOf(checkout: Checkout, { slot }: AttemptRecord): string {
  return path.join(checkoutFiles(checkout).attempts, `${slot}.json`);
}
