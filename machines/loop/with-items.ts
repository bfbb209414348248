import { assign, enqueueActions } from "xstate";
import type { ItemOutput, LoopOrder } from "../item/item-context.ts";
import { itemAddress } from "../queue/messages.ts";
import type { Dispatch } from "./dispatch.ts";
import { type MachineEventOf, loopBase } from "./loop-base.ts";
import { type Active, changedActive, ended, unlisted, withHistory } from "./loop-context.ts";

const LISTS = {
  done: ["completedItems", "clean"],
  blocked: ["blockedItems", "blocked"],
  deferred: ["deferredItems", "error"],
  needs_human: ["needsHumanItems", "needs_human"],
} as const;

const NO_AGENT = { slot: undefined, maxCost: undefined };

/** The guards and actions with which the loop starts, steers and ends its items. */
export const withItems = loopBase.extend({
  guards: {
    "no item is active": ({ context }) => context.active.length === 0,
    "a retry waits": ({ context }) => context.active.some(({ wantsRetry }) => wantsRetry),
    "items are active": ({ context }) => context.active.length > 0,
  },
  actions: {
    "start the attempts": enqueueActions(
      ({ context, enqueue }, { assignments, maxIterations }: Dispatch) => {
        const { maxRetries, continueConversations, verifyCommand } = context.options;
        const options = { maxRetries, continueConversations, verifies: verifyCommand !== "" };
        let { active, iteration } = context;
        for (const assignment of assignments) {
          const { itemId, slot, title, priority, maxCost, buildsOn } = assignment;
          const retry = active.find((other) => other.itemId === itemId);
          const history = context.histories.find((other) => other.itemId === itemId);
          const childId = retry?.childId ?? freeChildId(active);
          active = [
            ...active.filter((other) => other !== retry),
            { itemId, childId, slot, maxCost, buildsOn, wantsRetry: false },
          ];
          const attempt = (history?.attempts ?? 0) + 1;
          enqueue.emit({ type: "iteration_start", iteration: ++iteration, maxIterations });
          enqueue.emit({
            type: "item_selected",
            itemId,
            title,
            priority,
            slot,
            attempt,
            buildsOn: buildsOn.length > 0 ? buildsOn : undefined,
          });
          if (retry) enqueue.sendTo(childId, { type: "PROCEED", assignment } satisfies LoopOrder);
          else
            enqueue.spawnChild("item", {
              id: childId,
              systemId: itemAddress(itemId),
              input: { assignment, history, options },
            });
        }
        const started = assignments.map(({ itemId }) => itemId);
        enqueue.assign({
          ...unlisted(context, started),
          active,
          iteration,
          options: { ...context.options, maxIterations },
        });
      },
    ),
    "refuse the retries": enqueueActions(({ context, enqueue }, dispatch: Dispatch | undefined) => {
      const reasonFor = ({ itemId, wantsRetry }: Active) =>
        dispatch
          ? dispatch.refusals.find((refusal) => refusal.itemId === itemId)?.reason
          : wantsRetry && "The run is stopping.";
      const active = context.active.map((item) => {
        const reason = reasonFor(item);
        if (reason) enqueue.sendTo(item.childId, { type: "YIELD", reason } satisfies LoopOrder);
        return reason ? { ...item, wantsRetry: false } : item;
      });
      enqueue.assign({ active });
    }),
    "interrupt the items": enqueueActions(({ context, enqueue }) => {
      enqueue.assign({ active: context.active.map((item) => ({ ...item, wantsRetry: false })) });
      for (const { childId } of context.active)
        enqueue.sendTo(childId, { type: "INTERRUPT" } satisfies LoopOrder);
    }),
    "let it wait for a retry": assign(
      ({ context }, { history, refund }: MachineEventOf<"ATTEMPT_WANTED">) => ({
        active: changedActive(context, history.itemId, { ...NO_AGENT, wantsRetry: true }),
        histories: withHistory(context, history.itemId, history),
        iteration: context.iteration - Number(refund),
      }),
    ),
    "follow the queue": assign(({ context }, { summary }: MachineEventOf<"QUEUE_CHANGED">) => ({
      queue: summary,
      active: context.active.map((item) =>
        summary.itemIds.includes(item.itemId) ? { ...item, ...NO_AGENT } : item,
      ),
    })),
    "let the item go": enqueueActions(
      ({ context, enqueue }, { outcome, history, refund, halt }: ItemOutput) => {
        const { itemId } = history;
        const isSame = (item: Active) => item.itemId === itemId;
        for (const { childId } of context.active.filter(isSame)) enqueue.stopChild(childId);
        // Whoever brings back an item that waits for them, or mends what halted the run, starts it afresh.
        const afresh = { ...history, failures: 0, errors: 0, lastFailure: undefined };
        const kept = outcome === "requeued" && halt === undefined ? history : afresh;
        enqueue.assign({
          active: context.active.filter((item) => !isSame(item)),
          histories: withHistory(context, itemId, outcome === "done" ? undefined : kept),
          iteration: context.iteration - Number(refund),
        });
      },
    ),
    "park what builds on it": enqueueActions(
      ({ context, enqueue }, { outcome, history: { itemId } }: ItemOutput) => {
        const reason = `It builds on item ${itemId}, which has not landed.`;
        const active = context.active.map((item) => {
          if (!item.buildsOn.includes(itemId)) return item;
          if (outcome === "done")
            return { ...item, buildsOn: item.buildsOn.filter((id) => id !== itemId) };
          enqueue.sendTo(item.childId, { type: "INTERRUPT", reason } satisfies LoopOrder);
          return { ...item, wantsRetry: false };
        });
        enqueue.assign({ active });
      },
    ),
    "list the outcome": assign(({ context }, { outcome, history }: ItemOutput) => {
      if (outcome === "requeued") return {};
      const [list, lastSignal] = LISTS[outcome];
      return { [list]: [...new Set([...context[list], history.itemId])], lastSignal };
    }),
    "halt as the item says": assign(({ context }, { halt = "" }: ItemOutput) =>
      ended(context, { kind: "error", error: halt }),
    ),
    "pause for the question": assign(({ context }, { history: { itemId } }: ItemOutput) =>
      ended(context, { kind: "question", itemId }),
    ),
    "take the answer": assign(({ context }, { itemId }: MachineEventOf<"ANSWER">) => ({
      ...unlisted(context, [itemId]),
      lastSignal: "clean" as const,
    })),
  },
});

function freeChildId(active: Active[]): string {
  let number = 0;
  while (active.some(({ childId }) => childId === `item.${number}`)) number++;
  return `item.${number}`;
}
