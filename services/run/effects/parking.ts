import type { Landed, Outcome } from "../../../machines/item/item-effects.ts";
import type { Item } from "../../../schemas/backlog.ts";
import { someOf } from "../../../schemas/text.ts";
import { captureAgain } from "../../attempt/capture.ts";
import { notice } from "../../attempt/site.ts";
import { withStatus } from "../../backlog/transitions.ts";
import { changedPaths, deleteRefs } from "../../git/trees.ts";
import { findCommits } from "../../backlog/item-commits.ts";
import { removeDeadIndexLock } from "../../landing/index-lock.ts";
import { completeLanding } from "../../landing/land-commit.ts";
import { attemptRecords } from "../../store/attempt-record.ts";
import { readLandingRecord, removeLandingRecord } from "../../store/landing-record.ts";
import { ownPaths } from "../../store/own-paths.ts";
import { listParked, queuedRefOf } from "../../store/parked.ts";
import {
  adoptCapture,
  changeItemInProgress,
  itemInProgress,
  parkedWorkOf,
  amendWork,
} from "./item-work.ts";
import { landedAs, recordLanding } from "./landing.ts";
import type { Settling } from "./run-scope.ts";

const INTERRUPTED: Outcome = { kind: "requeued", reason: "It was interrupted.", keepsClaim: true };

/** Saves what an interrupted item has left in its workspace, or finishes its landing. */
export async function recover(
  scope: Settling,
  { itemId }: { itemId: string },
): Promise<Landed | { kind: "saved" }> {
  const { paths, checkout, store } = scope;
  removeDeadIndexLock(checkout);
  const attempt = attemptRecords(checkout).find((record) => record.itemId === itemId);
  if (attempt) await adoptCapture(scope, attempt, await captureAgain(scope, attempt));

  const landing = readLandingRecord(checkout);
  if (landing?.itemId === itemId) {
    if (await completeLanding(paths, landing))
      return recordLanding(scope, landing, await listParked(paths, itemId));
    removeLandingRecord(checkout);
  }
  // The landing was complete, and only the news of it was lost.
  const { items } = store.read();
  const commit = (
    await findCommits(
      paths,
      items.filter(({ id, status }) => id === itemId && status === "done"),
    )
  ).get(itemId);
  if (commit === undefined) return { kind: "saved" };
  const files = await changedPaths(checkout.top, `${commit}^`, commit);
  return landedAs(commit, files.filter((name) => name !== ownPaths(paths).backlog).length, items);
}

export async function park(
  scope: Settling,
  { itemId, outcome }: { itemId: string; outcome: Outcome },
): Promise<{ at: number }> {
  const { top } = scope.checkout;
  const item = itemInProgress(scope, itemId);
  let work = item && (await parkedWorkOf(scope, item));
  if (work && ((work.claim && !outcome.keepsClaim) || outcome.askedAbout)) {
    work = await amendWork(scope, work, {
      claim: undefined,
      askedAbout: outcome.askedAbout ?? work.askedAbout,
    });
  }
  const files = work ? await changedPaths(top, work.base, work.tree) : [];
  const hasNothing =
    work &&
    files.length + work.earlier.length + work.newItems.length === 0 &&
    !work.claim &&
    !work.ignoredEdits;
  await changeItemInProgress(scope, itemId, (running) => {
    const { parkedWork: _ref, ...withoutWork } = running;
    return withOutcome(hasNothing ? withoutWork : running, outcome);
  });
  const refs = work ? [work.ref, ...work.earlier] : [];
  await deleteRefs(top, [...refs.map((ref) => queuedRefOf({ ref })), ...(hasNothing ? refs : [])]);
  if (work && files.length > 0)
    scope.emit({ type: "item_parked", itemId, ref: work.ref, files: someOf(files) });
  return { at: Date.now() };
}

/**
 * Settles the items that have no chart to do so, as after a crash that lost the snapshot. Afterwards
 * no workspace holds work, and no item is in progress.
 */
export async function settleItems(scope: Settling) {
  const { checkout, store } = scope;
  const stalled = store
    .read()
    .items.filter(({ status }) => status === "in_progress")
    .map(({ id }) => id);
  const landing = readLandingRecord(checkout);
  const recorded = [...attemptRecords(checkout), landing ?? []].flat().map(({ itemId }) => itemId);
  const recovered: string[] = [];
  for (const itemId of new Set([...recorded, ...stalled])) {
    const result = await recover(scope, { itemId });
    if (result.kind === "landed") {
      recovered.push(itemId);
      announceLanding(scope, itemId, result, landing?.verified);
    } else await park(scope, { itemId, outcome: INTERRUPTED });
  }
  return { recovered, stalled: stalled.filter((id) => !recovered.includes(id)) };
}

/** Those who follow the events must hear of every landing, also when no chart is left to tell. */
function announceLanding(
  scope: Settling,
  itemId: string,
  landed: Landed,
  verified?: boolean,
): void {
  const { kind: _kind, at: _at, ...commit } = landed;
  const title = scope.store.read().items.find(({ id }) => id === itemId)?.title ?? "";
  notice(scope, `Item ${itemId} had landed, and is done.`, itemId);
  scope.emit({ type: "item_completed", itemId, title, ...commit, verified });
}

function withOutcome(item: Item, { kind, reason }: Outcome): Item {
  if (kind === "requeued") return withStatus(item, "pending");
  return withStatus(item, "blocked", {
    blockedReason: reason,
    ...(kind === "needs_human" && { needsHuman: true }),
    ...(kind === "deferred" && { deferred: true }),
  });
}
