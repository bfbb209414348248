import { setTimeout as delay } from "node:timers/promises";

/** Few enough that two cores stay mostly idle. */
const PLACES = 6;
/** Starting a runner is its busiest moment. */
const STAGGER_MS = 900;

const running = new Set<Promise<unknown>>();
let lastTurn = Promise.resolve();

/** Like `repeat`, for work that only sleeps. All callers share the places, in the order of asking. */
export function sideBySide<T>(runs: number, measure: () => Promise<T>): Promise<T[]> {
  return Promise.all(Array.from({ length: runs }, () => inTurn(measure)));
}

function inTurn<T>(measure: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    lastTurn = lastTurn.then(async () => {
      if (running.size >= PLACES) await Promise.race(running);
      const run: Promise<unknown> = measure()
        .then(resolve, reject)
        .finally(() => running.delete(run));
      running.add(run);
      return delay(STAGGER_MS);
    });
  });
}
