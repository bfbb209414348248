import type { ActorRefFrom, AnyMachineSnapshot, SnapshotFrom, StateValue } from "xstate";
import type { itemMachine } from "../../../machines/item-machine.ts";
import { reviewIsPending } from "../../../machines/loop-context.ts";
import type { loopMachine } from "../../../machines/loop-machine.ts";
import { childId } from "../../../machines/loop-setup.ts";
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
  const { ending, waitingFor } = context;
  const status = statusOf(snapshot);
  const activeItems = activeItemsOf(snapshot);
  const wakes =
    status === "sleeping_limit" && waitingFor && new Date(waitingFor.until).toISOString();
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
    reviewPending: reviewIsPending(context),
    spend: context.spend,
    costIsEstimate: context.costIsEstimate,
  };
}

export function statusOf({ value }: LoopSnapshot): LoopStatus {
  if (typeof value === "string") return value;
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
  return snapshot.context.flights
    .flatMap((flight) => {
      const child = children[childId(flight)];
      if (!isItemActor(child)) return [];
      const { value: state, context } = child.getSnapshot();
      const { itemId, slot, provider } = context.grant;
      const startedAt = new Date(context.startedAt).toISOString();
      return [{ itemId, slot, state, attempt: flight.attempts + 1, provider, startedAt }];
    })
    .toSorted((a, b) => a.startedAt.localeCompare(b.startedAt));
}

export function isItemActor(actor: unknown): actor is ActorRefFrom<typeof itemMachine> {
  return actor instanceof Object && "src" in actor && actor.src === "item";
}
