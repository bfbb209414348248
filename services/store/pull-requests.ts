import path from "node:path";
import * as z from "zod";
import { writeAtomic } from "../system/files.ts";
import { formatJson, readOwnJson } from "../system/json-file.ts";
import type { BacklogPaths } from "./paths.ts";

const seenSchema = z.object({
  /** The run's branch. With `--split` it has several pull requests. */
  branch: z.string(),
  number: z.int(),
  url: z.url({ protocol: /^https?$/ }),
  state: z.enum(["draft", "open", "merged", "closed"]),
  seenAt: z.string(),
});

export type SeenPullRequest = z.infer<typeof seenSchema>;

/** What the forge last said, for display only. Nothing is decided by it. */
export function readSeenPullRequests(paths: BacklogPaths): SeenPullRequest[] {
  return readOwnJson(seenPullRequestsFile(paths), z.array(seenSchema)) ?? [];
}

export function writeSeenPullRequests(paths: BacklogPaths, seen: SeenPullRequest[]): void {
  writeAtomic(seenPullRequestsFile(paths), formatJson(seen), { sync: false });
}

export function seenPullRequestsFile(paths: BacklogPaths): string {
  return path.join(paths.privateDir, "pull-requests.json");
}

export function pullRequestLock(paths: BacklogPaths): string {
  return path.join(paths.privateDir, "pull-requests.lock");
}

export function splitIndexFile(paths: BacklogPaths): string {
  return path.join(paths.privateDir, "split-index");
}
