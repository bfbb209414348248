import type { RunFlags } from "../../schemas/run-options.ts";
import { chooseBranch, leftTheBranch } from "../landing/branch.ts";
import { runMovedHeadLast } from "../git/history.ts";
import * as readiness from "../landing/readiness.ts";
import { survey } from "../git/survey.ts";
import type { BacklogPaths } from "../store/paths.ts";
import type { PersistedLoop } from "./journal/state-file.ts";
import type { Takeover } from "./take-over.ts";

/** Refuses a checkout that is not fit for the run, and names the branch that it is on and the run's. */
export async function branchToRunOn(
  paths: BacklogPaths,
  { checkout, records }: Takeover,
  flags: RunFlags,
  crashed: PersistedLoop | undefined,
): Promise<{ from: string; to: string }> {
  const [state, identity] = await Promise.all([
    survey(checkout.top),
    readiness.missingIdentity(checkout),
  ]);
  // A run that died while it was opening may not have made its branch yet.
  const opened = crashed && crashed.context.opened;
  const pinned = records[0]?.branch ?? (opened ? crashed.context.branch : undefined);
  const inPlace = records.find((record) => record.inPlace);
  if (inPlace?.editing && (await runMovedHeadLast(checkout.top)) && !identity) {
    return { from: inPlace.branch, to: inPlace.branch };
  }
  const problem =
    readiness.unfinishedOperation(checkout) ??
    (pinned !== undefined && pinned !== state.branch
      ? leftTheBranch(checkout, pinned)
      : undefined) ??
    readiness.detachedHead(checkout, state) ??
    identity ??
    // What a dead run has left in the checkout cannot be told from the user's changes.
    (pinned === undefined ? await readiness.uncommittedChanges(paths, checkout, state) : undefined);
  if (problem) throw problem;
  const from = state.branch ?? "";
  const to =
    pinned ?? crashed?.context.branch ?? (await chooseBranch(paths, checkout, from, flags));
  return { from, to };
}
