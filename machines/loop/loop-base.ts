import { setup } from "xstate";
import type { EventBody } from "../../schemas/events.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { declared } from "../effect.ts";
import type { ItemNews, ItemOutput } from "../item/item-context.ts";
import { itemMachine } from "../item/item-machine.ts";
import type { QueueNews } from "../queue/messages.ts";
import { queueMachine } from "../queue/queue-machine.ts";
import type { LoopContext, RunSetup } from "./loop-context.ts";
import type { LoopEffects } from "./loop-effects.ts";

/** XState's word that a child has ended. The last part is the number in the child's id. */
export type ItemEnded = { type: "xstate.done.actor.item.n"; output: ItemOutput };

export type LoopMachineEvent =
  | { type: "START" }
  /** From a new runner, it brings the setup of a new run or the options of the run that crashed. */
  | { type: "RESUME"; setup?: RunSetup; afterCrash?: RunOptions }
  | { type: "CANCEL"; now: boolean }
  /** The backlog holds the answer. `questionsLeft` counts the items that still await a human. */
  | { type: "ANSWER"; itemId: string; questionsLeft: number }
  /**
   * The backlog, the queue or an item has changed, so that an attempt might start. For the backlog
   * it names the providers of the pending items.
   */
  | { type: "RECONSIDER"; providers?: string[] }
  | ItemNews
  | ItemEnded
  | QueueNews;

export type MachineEventOf<Type> = Extract<LoopMachineEvent, { type: Type }>;

/** The types and the actors of the loop's chart. */
export const loopBase = setup({
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- how XState is given its types
  types: {} as {
    context: LoopContext;
    input: RunSetup;
    events: LoopMachineEvent;
    emitted: EventBody;
  },
  actors: {
    item: itemMachine,
    queue: queueMachine,
    open: declared<LoopEffects["open"]>(),
    usageCheck: declared<LoopEffects["usageCheck"]>(),
    select: declared<LoopEffects["select"]>(),
    wait: declared<LoopEffects["wait"]>(),
    sleep: declared<LoopEffects["sleep"]>(),
    review: declared<LoopEffects["review"]>(),
    addFindings: declared<LoopEffects["addFindings"]>(),
    close: declared<LoopEffects["close"]>(),
  },
});
