// What runs and workers keep for the jobs that they exchange.
import path from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { checkoutFiles } from "./checkout-files.ts";
import type { BacklogPaths } from "./paths.ts";

/** On the remote: each job and its replies. */
export const JOB_REFS = "refs/rauf/jobs";
/** In a worker's clone: the commit that each slot works on. */
export const WORKER_REFS = "refs/rauf/worker";

export function jobRecordsFolder({ privateDir }: BacklogPaths): string {
  return path.join(privateDir, "jobs");
}

/** Holds a job's transcripts on the worker, until they go into its reply. */
export function jobTranscriptsFolder(checkout: Checkout, kind: string, slot: number): string {
  return path.join(checkoutFiles(checkout).workspaces, `transcripts-${kind}-${slot}`);
}
