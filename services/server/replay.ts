import type { Frame, Transition } from "../../schemas/dashboard.ts";
import type { LoopEvent } from "../../schemas/events.ts";
import { itemMachine } from "../run/charts.ts";
import type { Fold } from "../events/log-index.ts";

const RECENT = 40;

/** The transitions of one run. */
export class Replay implements Fold {
  readonly types = ["state_changed"] as const;
  readonly #transitions: Transition[] = [];

  add(event: LoopEvent): void {
    if (event.type !== "state_changed") return;
    const { seq, timestamp, machine, from, to, trigger, itemId, context } = event;
    this.#transitions.push({ seq, timestamp, machine, from, to, trigger, itemId, context });
  }

  /** The run after its first `at` transitions. The default is all of them. */
  frame(at = Infinity): Omit<Frame, "details"> {
    const past = this.#transitions.slice(0, at);
    const last = past.at(-1);
    const items = new Map<string | undefined, Transition>();
    for (const transition of past) {
      if (transition.machine === "loop") {
        // Only a run that has no item left gets here, also one that was rebuilt after a crash.
        if (["starting.opening", "stopping.closing"].includes(transition.to)) items.clear();
      } else if (transition !== last && itemMachine.states[transition.to]?.type === "final") {
        items.delete(transition.itemId);
      } else {
        items.set(transition.itemId, transition);
      }
    }
    return {
      position: past.length,
      total: this.#transitions.length,
      loop: past.findLast(({ machine }) => machine === "loop"),
      items: [...items.values()],
      recent: past.slice(-RECENT).toReversed(),
    };
  }
}
