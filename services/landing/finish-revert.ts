import { isRevert } from "../backlog/landed/reverts.ts";
import type { Checkout } from "../git/checkout.ts";
import { tryGit } from "../git/git.ts";
import { deleteRefs } from "../git/trees.ts";
import {
  type LandingRecord,
  readLandingRecord,
  removeLandingRecord,
} from "../store/landing-record.ts";
import { queuedRefOf } from "../store/parked.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { completeLanding } from "./land-commit.ts";

/** Completes a verified revert whose `rauf reject` was killed. git then says that its item is rejected. */
export async function finishRevert(paths: BacklogPaths, checkout: Checkout): Promise<void> {
  const record = readLandingRecord(checkout);
  if (!record) return;
  const { stdout } = await tryGit(checkout.top, ["cat-file", "commit", record.commit]);
  if (!isRevert(stdout)) return;
  await completeLanding(paths, record);
  await forgetLanding(checkout, record);
}

export async function forgetLanding(checkout: Checkout, { workRef }: LandingRecord): Promise<void> {
  removeLandingRecord(checkout);
  await deleteRefs(checkout.top, [queuedRefOf({ ref: workRef })]);
}
