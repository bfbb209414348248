import { Actor } from "xstate";
import type { ActorRefFrom, AnyMachineSnapshot, SnapshotFrom, StateValue } from "xstate";
import type { itemMachine } from "../../../machines/item/item-machine.ts";
import { findingsOf } from "../../../machines/loop/loop-context.ts";
import type { loopMachine } from "../../../machines/loop/loop-machine.ts";
import type { queueMachine } from "../../../machines/queue/queue-machine.ts";
import {
  type ActiveItem,
  type LoopState,
  type LoopStatus,
  STATE_FORMAT_VERSION,
} from "../../../schemas/state.ts";

export type LoopSnapshot = SnapshotFrom<typeof loopMachine>;

/** The contract's view of a loop, derived from its active state and context. */
export function loopStateOf(snapshot: LoopSnapshot): LoopState {
  const { context } = snapshot;
  const { ending, review } = context;
  const hold = context.dispatch?.hold;
  const status = loopStatusOf(snapshot);
  const activeItems = activeItemsOf(snapshot);
  const wakes = status === "sleeping_limit" && hold && new Date(hold.until).toISOString();
  return {
    status,
    iteration: context.iteration,
    maxIterations: context.options.maxIterations,
    currentItem: activeItems[0]?.itemId ?? null,
    lastSignal: context.lastSignal,
    startedAt: context.startedAt,
    updatedAt: new Date().toISOString(),
    completedItems: context.completedItems,
    blockedItems: context.blockedItems,
    deferredItems: context.deferredItems,
    baseCommitHash: context.baseCommitHash,
    error: ending?.kind === "error" ? ending.error : null,
    sleepUntil: wakes || (ending && "sleepUntil" in ending ? ending.sleepUntil : undefined),
    formatVersion: STATE_FORMAT_VERSION,
    branch: context.branch,
    activeItems,
    reviewPending: review.begun && !findingsOf(context),
    spend: context.spend,
    costIsEstimate: context.costIsEstimate,
  };
}

export function loopStatusOf({ value }: LoopSnapshot): LoopStatus {
  if (typeof value === "string") return value;
  if ("reviewing" in value) return "reviewing";
  // The contract has no status for a loop that is letting its items finish.
  return "starting" in value ? "starting" : "running";
}

/** Such as `running.dispatching`. */
export function pathOf({ value }: Pick<AnyMachineSnapshot, "value">): string {
  const entry: StateValue = value;
  if (typeof entry === "string") return entry;
  const [key, child] = Object.entries(entry)[0] ?? [];
  return `${key}.${pathOf({ value: child })}`;
}

function activeItemsOf(snapshot: LoopSnapshot): ActiveItem[] {
  const children: Record<string, unknown> = snapshot.children;
  return snapshot.context.active
    .flatMap(({ childId }) => {
      const child = children[childId];
      if (!isItemActor(child)) return [];
      const { context } = child.getSnapshot();
      const { itemId, slot, provider } = context.attempt.assignment;
      const state = pathOf(child.getSnapshot()).replace(/^.*\./, "");
      const attempt = context.history.attempts + Number(!context.attempt.counted);
      return [
        {
          itemId,
          slot,
          state,
          attempt,
          provider,
          startedAt: new Date(context.startedAt).toISOString(),
        },
      ];
    })
    .toSorted((a, b) => a.startedAt.localeCompare(b.startedAt));
}

export function isItemActor(actor: unknown): actor is ActorRefFrom<typeof itemMachine> {
  return chartOf(actor) === "item";
}

export function isQueueActor(actor: unknown): actor is ActorRefFrom<typeof queueMachine> {
  return chartOf(actor) === "queue";
}

/** The name under which the loop's chart knows a child. */
function chartOf(actor: unknown): unknown {
  return actor instanceof Actor ? actor.src : undefined;
}
