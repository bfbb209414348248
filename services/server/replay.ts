import * as z from "zod";
import type { Frame, Transition } from "../../schemas/dashboard.ts";
import type { LoopEvent } from "../../schemas/events.ts";
import { itemMachine } from "../run/charts.ts";
import type { Fold } from "../events/log-index.ts";

const RECENT = 40;

export const queueContextSchema = z.object({
  entries: z.array(z.object({ itemId: z.string(), stage: z.string() })),
});

/** The transitions of one run. */
export class Replay implements Fold {
  readonly types = ["state_changed", "verify_finished"] as const;
  readonly #transitions: Transition[] = [];
  /** The failed verify that each item's next transition follows. */
  readonly #failed = new Map<string | undefined, number>();

  add(event: LoopEvent): void {
    if (event.type === "verify_finished" && !event.passed && !event.baseline) {
      this.#failed.set(event.itemId, event.seq);
    }
    if (event.type !== "state_changed") return;
    const { seq, timestamp, machine, from, to, trigger, itemId, context } = event;
    const move = { seq, timestamp, machine, from, to, trigger, itemId, context };
    const failedVerify = machine === "item" ? this.#failed.get(itemId) : undefined;
    if (failedVerify !== undefined) this.#failed.delete(itemId);
    this.#transitions.push({ ...move, position: this.#transitions.length + 1, failedVerify });
  }

  /** Of the transition that follows the failed verify with this `seq`. */
  positionOf(verify: number | undefined): number | undefined {
    if (verify === undefined) return undefined;
    return this.#transitions.find(({ failedVerify }) => failedVerify === verify)?.position;
  }

  /** The run after its first `at` transitions. The default is all of them. */
  frame(at = Infinity): Omit<Frame, "details" | "outputs"> {
    const past = this.#transitions.slice(0, at);
    const last = past.at(-1);
    const items = new Map<string | undefined, Transition>();
    for (const transition of past) {
      if (transition.machine === "loop") {
        // Only a run that has no item left gets here, also one that was rebuilt after a crash.
        if (["starting.opening", "stopping.closing"].includes(transition.to)) items.clear();
      } else if (transition.machine === "item") {
        const gone = transition !== last && itemMachine.states[transition.to]?.type === "final";
        if (gone) items.delete(transition.itemId);
        else items.set(transition.itemId, transition);
      }
    }
    const queue = past.findLast(({ machine }) => machine === "queue");
    return {
      position: past.length,
      total: this.#transitions.length,
      loop: past.findLast(({ machine }) => machine === "loop"),
      queue,
      entries: queueContextSchema.safeParse(queue?.context).data?.entries ?? [],
      items: [...items.values()],
      recent: past.slice(-RECENT).toReversed(),
      failures: this.#transitions.filter(({ failedVerify }) => failedVerify).toReversed(),
    };
  }
}
