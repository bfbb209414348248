import type { Item } from "../../schemas/backlog.ts";
import { dependenciesOf } from "../../schemas/item-facts.ts";
import type { AgentChoice, Assignment } from "../item/item-effects.ts";
import { fullDepth } from "../queue/queue-context.ts";
import { freeSlot } from "./forecast.ts";
import type { Hold } from "./holds.ts";
import { type Active, type LoopContext, spentBudget } from "./loop-context.ts";
import { budgetFor, chosenItems, doneTest, eligibleItems } from "./scheduler.ts";

export type DispatchRequest = Pick<
  LoopContext,
  "options" | "active" | "histories" | "holds" | "queue" | "iteration" | "spend" | "completedItems"
> & { takesItems: boolean; wantsReview: boolean };

export interface Surroundings {
  items: Item[];
  archived: Set<string>;
  /** The provider that an item names, if any, under its proper id. */
  providerOf(item: Item): string | undefined;
  now: number;
}

export interface Dispatch {
  assignments: Assignment[];
  /** Items that wait for a retry and get none now. They are parked. */
  refusals: { itemId: string; reason: string }[];
  /** Whether an item could run, were there a slot, a budget and a provider for it. */
  hasWork: boolean;
  /** Of the holds that keep work from starting, the one that ends first. */
  hold?: Hold;
  reviewer?: AgentChoice;
  maxIterations: number;
  now: number;
}

/** Decides which attempts start now. Retries go before new items. */
export function dispatch(request: DispatchRequest, around: Surroundings): Dispatch {
  const { active, histories, queue } = request;
  const { now } = around;
  const items = chosenItems(around.items, request.options.items);
  const options = { ...request.options, maxIterations: grownBudget(request, items) };
  const isDone = doneTest(around.items, around.archived);
  const trees = treesToBuildOn(request, isDone);
  const buildsOn = trees.map(({ itemId }) => itemId).filter((id) => !isDone(id));
  const isReady = (id: string) => isDone(id) || buildsOn.includes(id);
  const mayRun = (id: string) => queue.redBase === undefined || queue.redBase.itemId === id;
  const assignments: Assignment[] = [];
  const refusals: Dispatch["refusals"] = [];
  const obstacles: Hold[] = [];

  const occupied = () => [...active.filter(({ slot }) => slot !== undefined), ...assignments];
  const isSpent = () =>
    spentBudget({ ...request, options, iteration: request.iteration + assignments.length }, now) !==
    undefined;

  function available(choice: AgentChoice): AgentChoice | undefined {
    const holdOn = (id: string) =>
      request.holds.find((hold) => hold.provider === id && hold.until > now);
    const hold = holdOn(choice.provider);
    if (!hold) return choice;
    const fallback = hold.limit ? options.fallbackAgent : undefined;
    const fallbackHold = fallback === undefined ? undefined : holdOn(fallback);
    if (fallback !== undefined && !fallbackHold) return { provider: fallback };
    obstacles.push(hold, fallbackHold ?? hold);
    return undefined;
  }

  /** Returns whether the item's provider is free. */
  function assign(item: Item): boolean {
    const { id: itemId, title, priority } = item;
    const history = histories.find((other) => other.itemId === itemId);
    const provider = around.providerOf(item) ?? options.provider;
    const escalates =
      provider === options.provider && (history?.failures ?? 0) + 1 >= options.maxRetries;
    const usual = (options.ignoreItemModel ? undefined : item.model) ?? options.model;
    const model = (escalates ? options.escalateModel : undefined) ?? usual;
    const agent = available({ provider, model, effort: item.effort ?? options.effort });
    if (!agent) return false;
    const last = history?.conversation?.slot ?? Infinity;
    const canReturn = last < options.parallel && !occupied().some(({ slot }) => slot === last);
    const slot = canReturn ? last : freeSlot(occupied());
    const maxCost = costShare(request, items, assignments);
    assignments.push({
      itemId,
      title,
      priority,
      slot,
      ...agent,
      maxCost,
      onto: trees.at(-1)?.commit,
      buildsOn,
      at: now,
    });
    return true;
  }

  const hasRoom = () =>
    occupied().length < options.parallel && costShare(request, items, assignments) !== 0;

  for (const { itemId, buildsOn: awaited } of active.filter(({ wantsRetry }) => wantsRetry)) {
    const item = items.find(({ id }) => id === itemId);
    const needs = item ? dependenciesOf(item).filter((id) => !isDone(id)) : [];
    // The user has added a dependency meanwhile, or taken one back.
    const hasNewNeed = needs.some((id) => !awaited.includes(id));
    if (isSpent()) refusals.push({ itemId, reason: "The run's budget is spent." });
    else if (!item || hasNewNeed || !mayRun(itemId))
      refusals.push({ itemId, reason: "It cannot go on now." });
    else if (!hasRoom() || !needs.every(isReady)) continue;
    else if (!assign(item)) refusals.push({ itemId, reason: "It waits for its agent." });
  }

  const retries = assignments.length;
  const eligible = (
    request.takesItems ? eligibleItems(items, isReady, options.parallel) : []
  ).filter(({ id }) => mayRun(id) && !active.some(({ itemId }) => itemId === id));
  for (const item of eligible) {
    const isFull = active.length + assignments.length - retries >= fullDepth(options);
    if (isFull || !hasRoom() || isSpent()) break;
    assign(item);
  }

  const { provider, model, effort, maxIterations } = options;
  const reviews = request.wantsReview && eligible.length + active.length === 0;
  const reviewer = reviews ? available({ provider, model, effort }) : undefined;
  const hold = obstacles.toSorted((a, b) => a.until - b.until)[0];
  return {
    assignments,
    refusals,
    hasWork: eligible.length > 0,
    hold,
    reviewer,
    maxIterations,
    now,
  };
}

/**
 * The queue's trees up to the first that may not land as it is. The queue reports only when it has
 * stacked all, so an item may have left it since. A second landing of an item, as after `rework`,
 * is not built on: the queue could not tell it from the first.
 */
function treesToBuildOn(
  { queue: { trees }, active, completedItems }: DispatchRequest,
  isDone: (id: string) => boolean,
) {
  const isQueued = (id: string) =>
    !completedItems.includes(id) &&
    active.some(
      ({ itemId, slot, wantsRetry }) => itemId === id && slot === undefined && !wantsRetry,
    );
  const end = trees.findIndex(({ itemId }) => !isDone(itemId) && !isQueued(itemId));
  return end < 0 ? trees : trees.slice(0, end);
}

/** Items that are added during the run bring their iterations with them. */
function grownBudget(
  { options, completedItems, histories }: DispatchRequest,
  items: Item[],
): number {
  if (!options.budgetGrows) return options.maxIterations;
  const begun = new Set([...completedItems, ...histories.map(({ itemId }) => itemId)]);
  return Math.max(
    options.maxIterations,
    budgetFor(items.filter((item) => isOpen(item) || begun.has(item.id))),
  );
}

/** The money that no running attempt has been promised, shared among the attempts that can still start. */
function costShare(
  { options, spend, active }: DispatchRequest,
  items: Item[],
  assigned: Assignment[],
) {
  if (options.maxCost === undefined) return undefined;
  const running: Pick<Active, "maxCost">[] = [...active, ...assigned].filter(
    ({ maxCost }) => maxCost !== undefined,
  );
  const left = running.reduce(
    (rest, { maxCost = 0 }) => rest - maxCost,
    options.maxCost - (spend.costUsd ?? 0),
  );
  const shares = Math.min(options.parallel, items.filter(isOpen).length) - running.length;
  return running.length > 0 && left < 0.01 ? 0 : Math.max(left, 0) / Math.max(shares, 1);
}

function isOpen({ status }: Item): boolean {
  return status === "pending" || status === "in_progress";
}
