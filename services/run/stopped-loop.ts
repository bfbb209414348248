import { createActor } from "xstate";
import { initialContext } from "../../machines/loop/loop-context.ts";
import { loopMachine } from "../../machines/loop/loop-machine.ts";
import type { LoopMachineEvent } from "../../machines/loop/loop-base.ts";
import { hasCode } from "../../schemas/error.ts";
import { awaitsHuman } from "../../schemas/item-facts.ts";
import { isLive, type LoopState } from "../../schemas/state.ts";
import type { BacklogStore } from "../backlog/store.ts";
import { completeLog } from "../events/event-writer.ts";
import { Journal } from "./journal/journal.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { acquireRunLock } from "../store/run-lock.ts";
import { readSavedRun } from "./journal/state-file.ts";
import { resolveOptions } from "./options.ts";

export function answerEvent(store: BacklogStore, itemId: string): LoopMachineEvent {
  return { type: "ANSWER", itemId, questionsLeft: store.read().items.filter(awaitsHuman).length };
}

/** A loop that is to stop, or that only reviews, takes an answer but starts no further item. */
export function goesOn(paths: BacklogPaths): boolean {
  const { ending, options } = readSavedRun(paths)?.snapshot?.context ?? {};
  return ending === undefined && options?.review !== "alone";
}

/** Applies an answer to the snapshot of a resting loop. No resting state has an effect to set off. */
export function answerStoppedLoop(store: BacklogStore, itemId: string): void {
  const { paths } = store;
  const lock = lockUnlessTaken(store);
  try {
    const { state, snapshot, announced = [] } = readSavedRun(paths) ?? {};
    // A loop that crashed, or has started meanwhile, finds the answer in the backlog.
    if (!lock || !state || isLive(state.status)) return;
    const resting = snapshot ?? rebuild(state);
    completeLog(paths, announced);
    const journal = new Journal(paths, {
      written() {},
      failed(error) {
        throw error;
      },
    });
    const actor = journal.follow(loopMachine, { input: resting.context, snapshot: resting });
    actor.start().send(answerEvent(store, itemId));
    journal.flush();
    journal.close();
  } finally {
    lock?.release();
  }
}

function lockUnlessTaken({ paths }: BacklogStore) {
  try {
    return acquireRunLock(paths);
  } catch (error) {
    if (hasCode(error, "LOCK_CONFLICT")) return undefined;
    throw error;
  }
}

function rebuild(state: LoopState) {
  const { startedAt, iteration, completedItems, blockedItems, deferredItems = [] } = state;
  const context = initialContext({
    startedAt,
    branch: state.branch ?? "",
    options: {
      ...resolveOptions({ rauf: true }, {}, []),
      maxIterations: state.maxIterations,
    },
    costIsEstimate: state.costIsEstimate ?? false,
    baseCommitHash: state.baseCommitHash ?? null,
    unreviewed: [],
  });
  Object.assign(context, { iteration, completedItems, blockedItems, deferredItems });
  context.spend = state.spend ?? context.spend;
  if (state.error) context.ending = { kind: "error", error: state.error };
  if (state.reviewPending) [context.options.review, context.review.begun] = ["fix", true];
  // A new loop's snapshot has the queue in it, which every state expects.
  return {
    ...createActor(loopMachine, { input: context }).getPersistedSnapshot(),
    value: state.status,
    context,
  };
}
