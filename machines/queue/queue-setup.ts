import type { ActorRef, ActorSystem, ActorSystemInfo, Snapshot } from "xstate";
import { assign, enqueueActions, raise, sendParent, setup } from "xstate";
import { messageOf } from "../../schemas/error.ts";
import { someOf } from "../../schemas/text.ts";
import { declared, type Effect } from "../effect.ts";
import { type Failure, failure } from "../item/failure.ts";
import { lineUp } from "./line-up.ts";
import * as say from "./messages.ts";
import * as queue from "./queue-context.ts";

/** No item that is still active can have started before so many others landed. */
const LANDINGS_KEPT = 500;

export type StackRequest = Pick<queue.Entry, "itemId" | "work" | "after">;
type StackResult = StackRequest & { stacked: say.Stacked; conflicts: string[] };
export type BaseRequest = say.VerifyOrder &
  Pick<queue.Entry, "itemId" | "isLastAttempt"> & { failure: Failure };
type VerifiedEvent = Extract<say.QueueRequest, { type: "VERIFIED" }>;

export interface QueueEffects {
  /** Carries work onto a commit, by default the branch's head. */
  stack: Effect<StackRequest, StackResult>;
  /** Ends when the machine has the CPU and memory for one more verify. */
  awaitCapacity: Effect<undefined, undefined>;
  /** Repeats what failed for an item, without its edits. */
  verifyBase: Effect<BaseRequest, { redBase?: say.RedBase }>;
}

/** The guards, actions and actors that the queue's chart names. */
export const queueSetup = setup({
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- how XState is given its types
  types: {} as {
    context: queue.QueueContext;
    input: queue.QueueOptions;
    events: say.QueueRequest | { type: "RESET"; options: queue.QueueOptions } | { type: "CHANGED" };
  },
  actors: {
    stack: declared<QueueEffects["stack"]>(),
    awaitCapacity: declared<QueueEffects["awaitCapacity"]>(),
    verifyBase: declared<QueueEffects["verifyBase"]>(),
  },
  guards: {
    "was not asked": ({ context }, { itemId }: VerifiedEvent) =>
      entryOf(context, itemId)?.stage !== "verifying",
    passed: (_, { verified }: VerifiedEvent) => verified.kind === "passed",
    "failed beside another verify": ({ context }, { itemId, verified }: VerifiedEvent) =>
      verified.kind === "failed" &&
      context.sharing !== "safe" &&
      entryOf(context, itemId)?.hadCompany === true,
    "a tree is not stacked": ({ context }) =>
      context.entries.some(({ stage }) => stage === "unstacked"),
    "the base may be at fault": ({ context: { entries, base } }) => {
      const [front] = entries;
      if (front?.failure?.kind !== "verify" && front?.failure?.kind !== "hook") return false;
      return (
        !front.baseChecked && (base === "unknown" || (base === "green" && front.isLastAttempt))
      );
    },
    "the front has failed": ({ context }) => context.entries[0]?.stage === "failed",
    "the front has passed": ({ context }) => context.entries[0]?.stage === "passed",
    "a verify can start": ({ context }) =>
      queue.nextToVerify(context) !== undefined &&
      queue.verifying(context).length <
        (takesTurns(context) ? 1 : (context.options.verifyJobs ?? 1)),
    "a verify waits for the machine": ({ context }) =>
      queue.nextToVerify(context) !== undefined &&
      !takesTurns(context) &&
      context.options.verifyJobs === undefined,
    "nothing is queued": ({ context }) => context.entries.length === 0,
  },
  actions: {
    "start afresh": assign((_, { options }: { options: queue.QueueOptions }) =>
      queue.emptyQueue(options),
    ),
    "add the entry": assign({
      entries: ({ context }, { itemId, work, buildsOn, isLastAttempt }: say.Joining) => [
        ...context.entries,
        { itemId, work, buildsOn, isLastAttempt, stage: "unstacked" as const, conflicts: [] },
      ],
    }),
    "remove the entry": assign(
      ({ context: { entries, resolving, sharing } }, { itemId }: { itemId: string }) => ({
        entries: entries.filter((entry) => entry.itemId !== itemId),
        resolving: resolving.filter((other) => other.itemId !== itemId),
        sharing: isSuspect(sharing, itemId) ? "unknown" : sharing,
      }),
    ),
    "record the landing": assign(({ context }, { itemId }: { itemId: string }) => {
      const commit = entryOf(context, itemId)?.stacked?.commit ?? "";
      return {
        entries: context.entries.map((entry) =>
          entry.after === commit ? { ...entry, after: undefined } : entry,
        ),
        landed: [...context.landed, { itemId, commit }].slice(
          context.options.eager ? -LANDINGS_KEPT : -context.options.parallel,
        ),
        base: "green" as const,
      };
    }),
    "look further ahead": assign({
      depth: ({ context }) => Math.min(context.depth + 1, queue.fullDepth(context.options)),
    }),
    "look less far ahead": assign({
      depth: ({ context }) => (context.entries[0]?.conflicts.length ? context.depth : 1),
    }),
    "unstack the entry": assign({
      entries: ({ context }, { itemId }: { itemId: string }) =>
        queue.changed(context.entries, itemId, { stacked: undefined }),
    }),
    "record the stack": assign({
      entries: ({ context }, { itemId, work, after, stacked, conflicts }: StackResult) => {
        const entry = entryOf(context, itemId);
        if (entry?.work.commit !== work.commit) return context.entries;
        const stage = conflicts.length > 0 ? "failed" : "stacked";
        return queue.changed(context.entries, itemId, { after, stacked, conflicts, stage });
      },
    }),
    "record the pass": assign(({ context }, { itemId, verified }: VerifiedEvent) => {
      const { stacked, hadCompany } = entryOf(context, itemId) ?? {};
      // Those behind stay stacked on the old commit unless a hook or verify has changed its tree.
      const made =
        stacked && verified.kind === "passed" ? { ...stacked, commit: verified.commit } : stacked;
      const isProven = context.sharing === "unknown" && hadCompany && context.passedInCompany;
      return {
        entries: queue.changed(context.entries, itemId, { stage: "passed", stacked: made }),
        passedInCompany: context.passedInCompany || hadCompany === true,
        sharing: isSuspect(context.sharing, itemId)
          ? "take_turns"
          : isProven
            ? "safe"
            : context.sharing,
      };
    }),
    "record the failure": assign(({ context }, { itemId, verified }: VerifiedEvent) => ({
      entries: queue.changed(context.entries, itemId, {
        stage: "failed",
        failure: verified.kind === "failed" ? verified.failure : undefined,
      }),
      sharing: isSuspect(context.sharing, itemId) ? "unknown" : context.sharing,
    })),
    "verify it again alone": assign(
      ({ context: { entries, sharing } }, { itemId }: VerifiedEvent) => ({
        entries: queue.changed(entries, itemId, { stage: "stacked", hadCompany: false }),
        passedInCompany: false,
        sharing: sharing === "unknown" ? { suspect: itemId } : sharing,
      }),
    ),
    "record whether the base is red": assign(
      ({ context }, { redBase }: { redBase?: say.RedBase }) => ({
        base: redBase ?? ("green" as const),
        entries: context.entries.map((entry, index) =>
          index === 0 ? { ...entry, baseChecked: true } : entry,
        ),
      }),
    ),
    "line up the entries": enqueueActions(({ context, enqueue, system }) => {
      const entries = lineUp(context);
      const stale = entries.filter(
        (entry) => !entry.stacked && entryOf(context, entry.itemId)?.stacked,
      );
      const isCleared = stale.some(({ itemId }) => isSuspect(context.sharing, itemId));
      enqueue.assign({ entries, sharing: isCleared ? "unknown" : context.sharing });
      for (const { itemId } of stale) {
        enqueue.sendTo(itemIn(system, itemId), { type: "STALE" });
      }
    }),
    "start the next verify": enqueueActions(({ context, enqueue, system }) => {
      const { itemId, stacked } = queue.nextToVerify(context) ?? {};
      if (itemId === undefined || !stacked) return;
      const hadCompany = queue.verifying(context).length > 0;
      const entries = queue
        .changed(context.entries, itemId, { stage: "verifying" })
        .map((entry) => (entry.stage === "verifying" ? { ...entry, hadCompany } : entry));
      enqueue.assign({ entries });
      const order = { ...stacked, alone: takesTurns(context), sound: soundCommits(context) };
      enqueue.sendTo(itemIn(system, itemId), { type: "VERIFY", order });
    }),
    "let the front land": enqueueActions(({ context, enqueue, system }) => {
      const { itemId } = frontOf(context);
      enqueue.assign({ entries: queue.changed(context.entries, itemId, { stage: "landing" }) });
      enqueue.sendTo(itemIn(system, itemId), { type: "TURN" });
    }),
    "send the front back": enqueueActions(({ context, enqueue, system }) => {
      const { itemId, conflicts: files, failure: cause } = frontOf(context);
      const { base, entries, resolving } = context;
      const reason = `Its edits conflict with work that landed meanwhile, in ${someOf(files)}.`;
      const conflict = files.length > 0 ? failure("conflict", reason) : undefined;
      const redBase = typeof base === "object" && cause ? base : undefined;
      enqueue.assign({
        entries: entries.slice(1),
        resolving: conflict ? [...resolving, { itemId, files }] : resolving,
      });
      enqueue.sendTo(itemIn(system, itemId), { type: "TURN", conflict, redBase });
    }),
    "tell the loop": enqueueActions(({ context, enqueue }) => {
      const summary = queue.summaryOf(context);
      if (JSON.stringify(summary) === JSON.stringify(context.told)) return;
      enqueue.assign({ told: summary });
      enqueue.sendParent({ type: "QUEUE_CHANGED", summary } satisfies say.QueueNews);
    }),
    reconsider: raise({ type: "CHANGED" }),
    "halt the run": sendParent((_, { error }: { error: unknown }): say.QueueNews => ({
      type: "QUEUE_FAILED",
      error: messageOf(error),
    })),
  },
});

export function frontOf({ entries: [front] }: queue.QueueContext): queue.Entry {
  if (!front) throw new Error("The merge queue is empty.");
  return front;
}

export function soundCommits(context: queue.QueueContext): string[] {
  const queued = queue.chainOf(context).flatMap(({ stacked }) => stacked?.commit ?? []);
  return [
    ...context.landed.slice(-queue.fullDepth(context.options)).map(({ commit }) => commit),
    ...queued,
  ];
}

function itemIn(
  system: ActorSystem<ActorSystemInfo>,
  itemId: string,
): ActorRef<Snapshot<unknown>, say.QueueOrder> {
  const item = system.get(say.itemAddress(itemId));
  if (!item) throw new Error(`Item ${itemId} has ended without leaving the merge queue.`);
  return item;
}

function entryOf({ entries }: queue.QueueContext, itemId: string) {
  return entries.find((entry) => entry.itemId === itemId);
}

function takesTurns({ sharing }: queue.QueueContext): boolean {
  return sharing !== "unknown" && sharing !== "safe";
}

function isSuspect(sharing: queue.QueueContext["sharing"], itemId: string): boolean {
  return typeof sharing === "object" && sharing.suspect === itemId;
}
