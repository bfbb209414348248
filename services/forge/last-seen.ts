import path from "node:path";
import type { BacklogPaths } from "../store/paths.ts";
import {
  readSeenPullRequests,
  type SeenPullRequest,
  writeSeenPullRequests,
} from "../store/pull-requests.ts";
import { readText } from "../system/files.ts";

/** The checked-out branch's pull requests, as last seen. It starts no process and no request. */
export function lastSeenPullRequests(paths: BacklogPaths): SeenPullRequest[] {
  const head = paths.checkout && readText(path.join(paths.checkout.gitDir, "HEAD"));
  return readSeenPullRequests(paths).filter(({ branch }) => head === `ref: refs/heads/${branch}\n`);
}

const KEPT = 200;

export function rememberPullRequest(
  paths: BacklogPaths,
  branch: string,
  { number, url, state }: Pick<SeenPullRequest, "number" | "url" | "state">,
): void {
  const others = readSeenPullRequests(paths).filter((seen) => seen.url !== url);
  const all = [...others, { branch, number, url, state, seenAt: new Date().toISOString() }];
  writeSeenPullRequests(
    paths,
    all.toSorted((one, other) => one.number - other.number).slice(-KEPT),
  );
}
