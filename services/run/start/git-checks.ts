import type { RunFlags } from "../../../schemas/run-options.ts";
import type { Checkout } from "../../git/checkout.ts";
import { statusOf } from "../../git/status.ts";
import { chooseBranch, leftTheBranch } from "../../landing/branch.ts";
import { usersChanges } from "../../landing/own-files.ts";
import * as readiness from "../../landing/readiness.ts";
import type { BacklogPaths } from "../../store/paths.ts";

/** What is known of a run that was cut short. It may have died before it made its branch. */
export interface Interrupted {
  branch?: string;
  opened: boolean;
}

/**
 * Refuses a checkout that is not fit for the run. Names the branch that it is on, the run's, and the
 * user's uncommitted files.
 */
export async function checkCheckout(
  paths: BacklogPaths,
  checkout: Checkout,
  flags: RunFlags,
  interrupted?: Interrupted,
) {
  const [status, identity, oldGit] = await Promise.all([
    statusOf(checkout.top),
    readiness.missingIdentity(checkout),
    readiness.oldGit(checkout),
  ]);
  const pinned = interrupted?.opened ? interrupted.branch : undefined;
  const changes = await usersChanges(paths, checkout, status);
  const problem =
    oldGit ??
    readiness.unfinishedOperation(checkout) ??
    (pinned !== undefined && pinned !== status.branch
      ? leftTheBranch(checkout, pinned, paths)
      : undefined) ??
    (flags.createBranch === undefined ? readiness.detachedHead(checkout, status) : undefined) ??
    identity ??
    (await readiness.brokenSigning(checkout)) ??
    // A run goes on beside the edits that were made while it lived.
    (flags.force || pinned !== undefined ? undefined : readiness.modifiedFiles(checkout, changes));
  if (problem) throw problem;
  const from = status.branch ?? "";
  const to = interrupted?.branch ?? (await chooseBranch(paths, checkout, from, flags));
  return { from, to, changes };
}
