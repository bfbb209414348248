import { createInspector } from "@statelyai/inspect";
import type { InspectionEvent, Observer, StateValue } from "xstate";
import * as z from "zod";
import type { Frame, Transition } from "../../schemas/dashboard.ts";
import { pathOf } from "../run/journal/loop-state.ts";

const KEPT = 200;
/** A state that was only passed through has no snapshot, and must not get that of a later visit. */
const LATEST_MS = 2000;

const snapshotSchema = z.object({
  value: z.custom<StateValue>(),
  context: z.looseObject({ history: z.looseObject({ itemId: z.string() }).optional() }),
});

interface Sighting {
  itemId?: string;
  state: string;
  trigger: string;
  time: number;
  detail: Frame["details"][number];
}

/** The whole context and event of the newest transitions of a loop that runs in this process. */
export class LiveDetails {
  /** Grows with each snapshot, which arrives a moment after its transition is in the log. */
  version = 0;
  readonly observer: Observer<InspectionEvent>;
  readonly #sightings: Sighting[] = [];
  #forgottenUntil = 0;

  constructor() {
    const { inspect } = createInspector({
      send: (message) => {
        if (message.type !== "@xstate.snapshot") return;
        const snapshot = snapshotSchema.safeParse(message.snapshot).data;
        if (!snapshot) return;
        const { context } = snapshot;
        this.#sightings.push({
          itemId: context.history?.itemId,
          state: pathOf(snapshot),
          trigger: message.event.type,
          time: Number(message.createdAt),
          detail: { context, event: message.event },
        });
        if (this.#sightings.length > KEPT)
          this.#forgottenUntil = this.#sightings.shift()?.time ?? 0;
        this.version++;
      },
    });
    // The inspector serialises all that it is given, and only the charts' snapshots are shown.
    this.observer = {
      next(event) {
        if (event.type === "@xstate.snapshot" && "value" in event.snapshot) inspect.next?.(event);
      },
    };
  }

  of(transitions: Transition[]): Frame["details"] {
    return Object.fromEntries(
      transitions.flatMap(({ seq, itemId, to, trigger, timestamp }) => {
        const time = Date.parse(timestamp);
        const sighting = this.#sightings
          .filter((seen) => seen.time >= time && seen.time < time + LATEST_MS)
          .filter((seen) => seen.itemId === itemId && seen.state === to)
          .find((seen) => trigger === "always" || seen.trigger === trigger);
        return sighting && time > this.#forgottenUntil ? [[seq, sighting.detail]] : [];
      }),
    );
  }
}
