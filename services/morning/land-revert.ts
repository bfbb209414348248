import { describeFailure } from "../../machines/item/failure.ts";
import type { Backlog, Item } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import { settleTemplate } from "../attempt/message-style.ts";
import { verifyCommit } from "../attempt/verify-commit.ts";
import { withTrailers } from "../backlog/trailers.ts";
import { statusOf } from "../git/status.ts";
import { setRef } from "../git/trees.ts";
import { revertMessage } from "../landing/commit-message.ts";
import { landCommit } from "../landing/land-commit.ts";
import { notReady } from "../landing/readiness.ts";
import { newWorkRef } from "../store/parked.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { rejectedRefOf } from "../store/rejected.ts";
import { formatJson } from "../system/json-file.ts";
import { verifyWorkspace } from "../workspace/pool.ts";
import { openSite } from "./open-site.ts";
import { revertAside } from "./revert-tree.ts";

interface Revert {
  item: Item;
  commits: string[];
  /** The backlog with the item rejected. */
  rejected: Backlog;
  reason?: string;
}

/** Verifies a revert and lands it. The landing's record stays until the caller removes it. */
export async function landRevert(paths: BacklogPaths, { item, commits, rejected, reason }: Revert) {
  const { id: itemId, title } = item;
  const { site, options } = await openSite(paths);
  const { top } = site.checkout;
  const { head: onto = "", branch = "" } = await statusOf(top);
  const backlog = formatJson(rejected);
  const commit = await revertAside(paths, { itemId, commits, onto, backlog });

  const trailers = { backlog: paths.name, itemId, runId: new Date().toISOString() };
  const template = await settleTemplate(site, options, branch);
  const message = revertMessage({ ...trailers, title, reason, commits }, template);
  const job = { itemId, branch, commit, onto, message, command: options.verifyCommand };
  const result = await verifyCommit(site, verifyWorkspace(site, 0, options.parallel), job);
  if (result.kind !== "passed") {
    const cause = result.kind === "failed" ? describeFailure(result.failure) : result.reason;
    throw new RaufError(
      "CONFLICT",
      `The branch does not pass without item ${itemId}, so nothing was changed. ${cause}\n` +
        `Reject the items that need it first, or ask for a change: ${commandFor(paths, "rework", itemId, "your feedback")}`,
      { itemId },
    );
  }

  const ref = rejectedRefOf(paths, itemId);
  await setRef(top, ref, commits.at(-1) ?? "");
  const landing = await landCommit(paths, {
    ...result,
    itemId,
    workRef: newWorkRef(paths, itemId),
    branch,
    backlog,
    message: withTrailers(result.message, trailers),
  });
  if (landing.kind === "landed")
    return { record: landing.record, ref, verified: job.command !== "" };
  const obstacle =
    landing.kind === "stale" ? "the branch has moved meanwhile. Look at it" : landing.obstacle;
  throw notReady(
    `The revert is verified, but ${obstacle}, then run: ${commandFor(paths, "reject", itemId)}`,
  );
}
