import { createInspector } from "@statelyai/inspect";
import type { InspectionEvent, Observer } from "xstate";
import * as z from "zod";
import type { Frame, Transition } from "../../schemas/dashboard.ts";

const KEPT = 500;

const snapshotSchema = z.object({
  value: z.unknown(),
  context: z.looseObject({ grant: z.looseObject({ itemId: z.string() }).optional() }),
});

interface Sighting {
  itemId?: string;
  state: string;
  time: number;
  detail: Frame["details"][number];
}

/** The whole context and event of the newest transitions of a loop that runs in this process. */
export class LiveDetails {
  /** Grows with each snapshot, which arrives a moment after its transition is in the log. */
  version = 0;
  readonly observer: Observer<InspectionEvent>;
  readonly #sightings: Sighting[] = [];

  constructor() {
    const { inspect } = createInspector({
      send: (message) => {
        if (message.type !== "@xstate.snapshot") return;
        const snapshot = snapshotSchema.safeParse(message.snapshot).data;
        if (!snapshot) return;
        const { value, context } = snapshot;
        this.#sightings.push({
          itemId: context.grant?.itemId,
          state: pathOf(value),
          time: Number(message.createdAt),
          detail: { context, event: message.event },
        });
        if (this.#sightings.length > KEPT) this.#sightings.shift();
        this.version++;
      },
    });
    // The inspector serialises all that it is given, and only the two charts' snapshots are shown.
    this.observer = {
      next(event) {
        if (event.type === "@xstate.snapshot" && "value" in event.snapshot) inspect.next?.(event);
      },
    };
  }

  of(transitions: Transition[]): Frame["details"] {
    const oldest = this.#sightings.length < KEPT ? 0 : (this.#sightings[0]?.time ?? 0);
    return Object.fromEntries(
      transitions.flatMap(({ seq, itemId, to, timestamp }) => {
        const time = Date.parse(timestamp);
        const sighting = this.#sightings.find(
          (seen) => seen.time >= time && seen.itemId === itemId && seen.state === to,
        );
        return sighting && time > oldest ? [[seq, sighting.detail]] : [];
      }),
    );
  }
}

/** `{ running: "working" }` is `running.working`. */
function pathOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value);
  return Object.entries(value)
    .map(([name, below]) => `${name}.${pathOf(below)}`)
    .join();
}
