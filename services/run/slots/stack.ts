import { failure } from "../../../machines/failure.ts";
import type { OutputOf } from "../../../machines/effect.ts";
import type { Claim, ItemEffects } from "../../../machines/item-effects.ts";
import { someOf } from "../../git/survey.ts";
import { commitAside, pathsWithConflictMarkers, treeOf, type Work } from "../../git/trees.ts";
import { capture } from "./capture.ts";
import { placeOn } from "./merge.ts";
import { type Place, unlessAborted } from "./merge-queue.ts";
import { headOfBranch } from "./prepare.ts";
import type { Slot } from "./slot.ts";

type Outcome<Name extends keyof ItemEffects> = Promise<OutputOf<ItemEffects[Name]>>;

/** Ends the agent's turn: from here on the work is a tree. */
export async function stageWork(slot: Slot, claim: Claim | undefined): Outcome<"stage"> {
  const before = slot.record.work?.tree;
  const captured = await capture(slot);
  const work = { base: slot.record.base, tree: captured.tree };
  const problem = claim && (captured.problem ?? (await leftoverMarkers(slot, work)));
  slot.save({ editing: false, work, claim: problem ? undefined : claim });
  slot.conflicts = [];
  return {
    kind: "staged",
    edited:
      claim !== undefined || work.tree !== (before ?? (await treeOf(slot.directory, work.base))),
    failure: problem ? failure("work", problem) : undefined,
  };
}

/** Puts the work at the end of the merge queue, on top of the tree that is last in it. */
export function enqueue(slot: Slot): Outcome<"enqueue"> {
  const { repository, directory } = slot;
  const { queue } = repository;
  const work = workOf(slot);
  slot.leaveQueue();
  return queue.inTurn(async () => {
    const last = queue.waiting.at(-1);
    const ahead = queue.waiting.length;
    const onto = last
      ? await commitAside(directory, { base: last.onto, tree: last.tree }, "Queued")
      : await (slot.inPlace ? slot.record.base : headOfBranch(repository));
    const { tree, conflicts } = await placeOn(slot, work, onto);
    slot.place = queue.join(tree, onto, last?.landed ?? Promise.resolve(onto));
    slot.conflicts = conflicts;
    if (conflicts.length === 0) return { kind: "stacked", ahead };
    slot.leaveQueue();
    const reason = `Its edits conflict with work that landed meanwhile, in ${someOf(conflicts)}.`;
    return { kind: "failed", failure: failure("conflict", reason) };
  });
}

export async function awaitTurn(slot: Slot, signal: AbortSignal): Outcome<"awaitTurn"> {
  if ((await unlessAborted(placeOf(slot).turn, signal)) === undefined) return { kind: "stale" };
  const { conflicts, repository } = slot;
  if (conflicts.length > 0) await repository.queue.startResolving(slot, conflicts, signal);
  return { kind: "ok" };
}

/** Takes the tree that verify or a hook has made of the queued one. */
export function requeueAs(slot: Slot, tree: string): void {
  const place = placeOf(slot);
  const work = workOf(slot);
  // On top of other items' trees, the change is made again if the work has to be stacked again.
  if (work.tree === place.tree) slot.save({ work: { ...work, tree } });
  slot.place = slot.repository.queue.replace(place, tree);
}

export function placeOf({ place, index }: Slot): Place {
  if (!place) throw new Error(`Slot ${index} has no place in the merge queue.`);
  return place;
}

function workOf({ record, index }: Slot): Work {
  if (!record.work) throw new Error(`Slot ${index} has staged no work.`);
  return record.work;
}

async function leftoverMarkers(slot: Slot, work: Work): Promise<string | undefined> {
  const files = slot.record.merged ? await pathsWithConflictMarkers(slot.directory, work) : [];
  return files.length > 0 ? `Conflict markers are still in ${someOf(files)}.` : undefined;
}
