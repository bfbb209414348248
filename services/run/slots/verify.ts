import type { OutputOf } from "../../../machines/effect.ts";
import { describeFailure, type Failure, failure } from "../../../machines/failure.ts";
import type { ItemEffects } from "../../../machines/item-effects.ts";
import { capture } from "./capture.ts";
import { parkAndClear, restoreTree } from "./clear.ts";
import { runInSlot, setUp } from "./commands.ts";
import { occupy } from "./prepare.ts";
import type { Slot } from "./slot.ts";
import { placeOf, requeueAs } from "./stack.ts";

/** Runs the verify command on the queued tree. `again` is the run after it has changed files. */
export async function verify(
  slot: Slot,
  again: boolean,
  signal: AbortSignal,
): Promise<OutputOf<ItemEffects["verify"]>> {
  const place = placeOf(slot);
  if (place.stale.aborted) return { kind: "stale" };
  const problem = await check(slot, AbortSignal.any([signal, place.stale])).catch(
    (error: unknown) => {
      if (!place.stale.aborted) throw error;
    },
  );
  signal.throwIfAborted();

  const { tree, changes } = await capture(slot, { trackedOnly: true });
  const { base } = slot.record;
  const userCommitted = base !== place.onto;
  // A command that changes a file every time it runs would never be done.
  const kept = again && !userCommitted ? place.tree : tree;
  if (kept !== tree || changes.some((change) => change.untracked)) {
    slot.tree = kept;
    await restoreTree(slot, kept, "left by the verify command");
  }
  if (userCommitted) slot.save({ work: { base, tree } });
  if (userCommitted || place.stale.aborted) return { kind: "stale" };
  if (kept !== place.tree) requeueAs(slot, kept);
  if (!problem) return { kind: kept === place.tree ? "ok" : "changed" };
  slot.leaveQueue();
  slot.save({ claim: undefined });
  return { kind: "failed", failure: problem };
}

/** Runs it on the branch's head, to tell a broken item from a broken project. */
export async function verifyBaseline(
  slot: Slot,
  itemId: string,
  signal: AbortSignal,
): Promise<OutputOf<ItemEffects["verifyBaseline"]>> {
  await parkAndClear(slot, undefined, false);
  await occupy(slot, itemId, undefined, signal);
  const problem = await check(slot, signal, true);
  await parkAndClear(slot, undefined, false);
  if (!problem) return { kind: "ok" };
  const error = `Verify was already failing before item ${itemId}, which stays pending. ${describeFailure(problem)}\nMake it pass on ${slot.repository.run.branch}, or correct profile.verify in .rauf.json, then resume.`;
  return { kind: "broken", error };
}

async function check(
  slot: Slot,
  signal: AbortSignal,
  baseline?: true,
): Promise<Failure | undefined> {
  const { emit, run } = slot.repository;
  const { verifyCommand: command, setupCommand } = run.options;
  const { itemId } = slot.record;
  const setup = await setUp(slot, itemId, signal);
  if (setup && !setup.passed) {
    return failure("verify", `Set-up (${setupCommand}) ${setup.ending}.`, setup.outputTail);
  }
  emit({ type: "verify_started", itemId, command, baseline });
  const { passed, ending, outputTail, durationMs } = await runInSlot(slot, itemId, command, signal);
  signal.throwIfAborted();
  emit({ type: "verify_finished", itemId, passed, durationMs, outputTail, baseline });
  return passed ? undefined : failure("verify", `Verify failed: ${command} ${ending}.`, outputTail);
}
