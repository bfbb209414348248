import { atRest } from "../backlog/transitions.ts";
import { commitOwnFiles } from "../landing/own-files.ts";
import { parkAndClear } from "./slots/clear.ts";
import { recoverLanding } from "./slots/land.ts";
import type { Repository } from "./slots/repository.ts";
import { itemInProgress } from "./item-effects.ts";

/**
 * Settles what no item's chart is left to settle: after a crash that lost the snapshot, a review
 * that was cut short, or a failed write. Afterwards no slot is occupied and no item in progress.
 */
export async function clearUp(repository: Repository) {
  const recovered: string[] = [];
  await repository.slotsAreIdle();
  for (const slot of repository.occupiedSlots()) {
    const { itemId } = slot.record;
    if (await recoverLanding(slot, itemId)) recovered.push(itemId);
    else await parkAndClear(slot, itemInProgress(repository, itemId), true);
  }
  for (const itemId of recovered)
    repository.notice(`Item ${itemId} had landed, and is done.`, itemId);
  const stalled = repository.store.read().items.filter((item) => item.status === "in_progress");
  await repository.store.update(atRest);
  return { recovered, stalled: stalled.map((item) => item.id) };
}

/** A hook that refuses this commit is not bypassed, and is no reason to stop either. */
export async function recordOwnFiles(
  repository: Repository,
  subject: string,
  signal?: AbortSignal,
): Promise<void> {
  const refusal = await commitOwnFiles(repository.paths, repository, `rauf: ${subject}`, signal);
  signal?.throwIfAborted();
  if (refusal === undefined) return;
  repository.notice(`git refused to commit rauf's own files: ${refusal}`, undefined, "warning");
}
