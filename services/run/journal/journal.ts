import { type Actor, createActor, type InspectionEvent, isMachineSnapshot } from "xstate";
import type { ActorOptions, AnyMachineSnapshot } from "xstate";
import type { ItemContext } from "../../../machines/item/item-context.ts";
import type { LoopContext, RunSetup } from "../../../machines/loop/loop-context.ts";
import type { loopMachine } from "../../../machines/loop/loop-machine.ts";
import type { QueueContext } from "../../../machines/queue/queue-context.ts";
import type { EventBody, LoopEvent } from "../../../schemas/events.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { EventWriter } from "../../events/event-writer.ts";
import { isItemActor, isQueueActor, pathOf } from "./loop-state.ts";
import { writeState } from "./state-file.ts";

type LoopMachine = typeof loopMachine;
export type LoopActor = Actor<LoopMachine>;

const ONE_WAY_IN = ["RESUME", "CANCEL", "ANSWER"];

interface Listeners {
  /** Gets each batch of events once it is on disk. */
  written(events: LoopEvent[]): void;
  /** A write has failed, and the loop has been stopped where it stood. */
  failed(error: unknown): void;
}

/**
 * Writes down every transition of the loop and of its items. All that one event sets off is
 * written as one batch, `state.json` first, so a snapshot never shows a step half taken.
 */
export class Journal {
  readonly #paths: BacklogPaths;
  readonly #writer: EventWriter;
  readonly #listeners: Listeners;
  readonly #last = new WeakMap<object, { snapshot: AnyMachineSnapshot; event?: object }>();
  #actor: LoopActor | undefined;
  #unwritten: EventBody[] = [];
  #changed = false;
  #closed = false;

  constructor(paths: BacklogPaths, listeners: Listeners) {
    this.#paths = paths;
    this.#writer = new EventWriter(paths);
    this.#listeners = listeners;
  }

  /** Creates the loop's actor, fresh or from a snapshot. It has not been started. */
  follow(machine: LoopMachine, options: ActorOptions<LoopMachine> & { input: RunSetup }) {
    const actor = createActor(machine, options);
    this.#actor = actor;
    const children: unknown[] = Object.values(actor.getSnapshot().children);
    for (const known of [actor, ...children.filter(isItemActor)]) {
      this.#last.set(known, { snapshot: known.getSnapshot() });
      known.on("*", this.add);
    }
    for (const queue of children.filter(isQueueActor))
      this.#last.set(queue, { snapshot: queue.getSnapshot() });
    actor.system.inspect((event) => this.#observe(event));
    actor.subscribe({ error: (error) => this.#fail(error) });
    return actor;
  }

  /** Adds an event to the batch that is being gathered. */
  readonly add = (event: EventBody): void => {
    this.#unwritten.push(event);
    queueMicrotask(this.flush);
  };

  /** Writes an effect's event at once. */
  readonly write = (event: EventBody): void => {
    this.#unwritten.push(event);
    this.flush();
  };

  /** An event in its envelope, for a listener, when the journal itself has failed. */
  unwritable(event: EventBody): LoopEvent {
    return this.#writer.number(event, 0);
  }

  readonly flush = (): void => {
    if (!this.#changed && this.#unwritten.length === 0) return;
    const events = this.#unwritten.map((event, index) => this.#writer.number(event, index));
    const actor = this.#changed ? this.#actor : undefined;
    this.#unwritten = [];
    this.#changed = false;
    this.guard(() => {
      if (actor) writeState(this.#paths, actor.getSnapshot(), actor.getPersistedSnapshot(), events);
      this.#writer.append(events);
      this.#listeners.written(events);
    });
  };

  /** Does something for a loop that is still going, and stops the loop if that fails. */
  guard(task: () => void): void {
    try {
      if (!this.#closed) task();
    } catch (error) {
      this.#fail(error);
    }
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#actor?.stop();
    this.#writer.close();
  }

  #fail(error: unknown): void {
    this.close();
    this.#listeners.failed(error);
  }

  #observe(event: InspectionEvent): void {
    const { actorRef } = event;
    if (event.type === "@xstate.actor") {
      if (isItemActor(actorRef)) actorRef.on("*", this.add);
    } else if (event.type === "@xstate.microstep" || event.type === "@xstate.snapshot") {
      const { snapshot } = event;
      if (!isMachineSnapshot(snapshot) || snapshot.status === "stopped") return;
      const last = this.#last.get(actorRef);
      this.#last.set(actorRef, { snapshot, event: event.event });
      const [from, to] = [last ? pathOf(last.snapshot) : "", pathOf(snapshot)];
      if (from === to && snapshot.context === last?.snapshot.context) return;
      this.#changed = true;
      // A step that no event has set off comes with the event of the step before it.
      const trigger = event.event === last?.event ? "always" : event.event.type;
      if (from !== to || ONE_WAY_IN.includes(trigger)) {
        const counters = isItemActor(actorRef)
          ? itemCounters
          : isQueueActor(actorRef)
            ? queueCounters
            : loopCounters;
        this.add({ type: "state_changed", from, to, trigger, ...counters(snapshot.context) });
      }
      queueMicrotask(this.flush);
    }
  }
}

function itemCounters({ attempt, history: { attempts, failures } }: ItemContext) {
  const { itemId, slot, provider } = attempt.assignment;
  return { machine: "item", itemId, context: { slot, provider, attempts, failures } } as const;
}

function queueCounters({ entries, depth }: QueueContext) {
  const context = { entries: entries.map(({ itemId, stage }) => ({ itemId, stage })), depth };
  return { machine: "queue", context } as const;
}

function loopCounters({ iteration, active, completedItems, blockedItems, ending }: LoopContext) {
  const [completed, blocked] = [completedItems.length, blockedItems.length];
  const context = { iteration, inFlight: active.length, completed, blocked, ending: ending?.kind };
  return { machine: "loop", context } as const;
}
