import * as fs from "node:fs";
import type { Checkout } from "../../git/checkout.ts";

/** An added or modified path, from the top of the workspace. A nested repository ends with a slash. */
export interface ChangedFile {
  path: string;
  isNew: boolean;
  /** The agent added it with `git add -f`. */
  forced: boolean;
}

export interface Screening {
  checkout: Checkout;
  directory: string;
  base: string;
  files: ChangedFile[];
}

/** What cannot go into a commit as it is. */
export interface UnfitFile {
  path: string;
  /** `drop` and `keep` both leave it out of the tree. `keep` saves a copy for the user. */
  action: "drop" | "keep" | "redacted";
  /** What is wrong and what to do, to follow the path. Without it the attempt does not fail. */
  problem?: string;
}

export const LARGEST_FILE = 50 * 1024 * 1024;

/** The size of a regular file. A link is not followed. */
export function fileSize(file: string): number | undefined {
  const stat = ifReadable(() => fs.lstatSync(file));
  return stat?.isFile() ? stat.size : undefined;
}

/** The bytes of a regular file of at most `limit` bytes. */
export function contentOf(file: string, limit = LARGEST_FILE): Buffer | undefined {
  return (fileSize(file) ?? Infinity) <= limit
    ? ifReadable(() => fs.readFileSync(file))
    : undefined;
}

/** What the runner cannot read, git cannot hash either, and git's own error says so. */
export function ifReadable<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
