import type { Item } from "../schemas/backlog.ts";
import type { RunOptions } from "../schemas/run-options.ts";
import { freeSlot } from "./forecast.ts";
import type { Hold } from "./holds.ts";
import type { Grant } from "./item-context.ts";
import type { Job } from "./item-effects.ts";
import { eligibleItems } from "./scheduler.ts";

/** An item that has a slot. */
export interface Flight extends Job {
  /** How many attempts it has had before the present one. */
  attempts: number;
  /** It has failed an attempt, and waits for leave to make the next. */
  waiting: boolean;
}

export interface DispatchRequest {
  options: RunOptions;
  flights: Flight[];
  holds: Hold[];
  /** How many attempts the budget still pays for. */
  allowance: number;
  takesItems: boolean;
  wantsReview: boolean;
}

export interface Surroundings {
  items: Item[];
  archived: Set<string>;
  /** The provider that an item names, if any, under its proper id. */
  providerOf(item: Item): string | undefined;
  now: number;
}

export type AgentChoice = Pick<Grant, "provider" | "model">;

export interface Dispatch {
  kind: "dispatch";
  grants: Grant[];
  /** Waiting items that get no attempt now, and give up their slots. */
  refusals: { itemId: string; reason: string }[];
  /** Whether an item could run, were there a slot, a budget and a provider for it. */
  hasWork: boolean;
  /** Of the holds that keep work from starting, the one that ends first. */
  hold?: Hold;
  reviewer?: AgentChoice;
  now: number;
}

/** Decides which attempts start now. Retries go before new items. */
export function dispatch(request: DispatchRequest, around: Surroundings): Dispatch {
  const { options, flights } = request;
  const { items, now } = around;
  const slots = options.parallel ?? 1;
  const obstacles: Hold[] = [];
  const grants: Grant[] = [];
  const refusals: Dispatch["refusals"] = [];

  function chooseAgent(provider: string, model: string | undefined): AgentChoice | undefined {
    const holdOn = (id: string) =>
      request.holds.find((hold) => hold.provider === id && hold.until > now);
    const hold = holdOn(provider);
    if (!hold) return { provider, model };
    const fallback = hold.limit ? options.fallbackAgent : undefined;
    const fallbackHold = fallback === undefined ? undefined : holdOn(fallback);
    if (fallback !== undefined && !fallbackHold) return { provider: fallback };
    obstacles.push(hold, fallbackHold ?? hold);
    return undefined;
  }

  function grant(item: Item, slot: number): Grant | undefined {
    const model = (options.ignoreItemModel ? undefined : item.model) ?? options.model;
    const agent = chooseAgent(around.providerOf(item) ?? options.provider, model);
    const { id: itemId, title, priority } = item;
    return agent && { itemId, slot, title, priority, ...agent, at: now };
  }

  for (const { itemId, slot } of flights.filter((flight) => flight.waiting)) {
    const item = items.find(({ id }) => id === itemId);
    const affordable = grants.length < request.allowance;
    const granted = item && affordable && grant(item, slot);
    const reason = affordable ? "It waits for its agent." : "The run's budget is spent.";
    if (granted) grants.push(granted);
    else refusals.push({ itemId, reason });
  }

  const taken: Job[] = [...flights];
  const eligible = (request.takesItems ? eligibleItems(items, around.archived, slots) : []).filter(
    (item) => !flights.some(({ itemId }) => itemId === item.id),
  );
  for (const item of eligible) {
    if (taken.length >= slots || grants.length >= request.allowance) break;
    const granted = grant(item, freeSlot(taken));
    if (!granted) continue;
    grants.push(granted);
    taken.push(granted);
  }

  const reviews = request.wantsReview && eligible.length + flights.length === 0;
  const reviewer = reviews ? chooseAgent(options.provider, options.model) : undefined;
  const hold = obstacles.toSorted((a, b) => a.until - b.until)[0];
  return { kind: "dispatch", grants, refusals, hasWork: eligible.length > 0, hold, reviewer, now };
}
