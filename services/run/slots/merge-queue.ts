import { deferred } from "../../system/deferred.ts";
import { createMutex } from "../../system/mutex.ts";

/** One tree in the queue. It is built on the tree ahead of it, and holds only if that one lands. */
export interface Place {
  tree: string;
  /** The commit that it is built on: the branch's head, or a stand-in for the tree ahead. */
  onto: string;
  /** The commit to land on once all ahead have landed, or `undefined` if one of them will not. */
  turn: Promise<string | undefined>;
  /** Aborts when one ahead will not land. */
  stale: AbortSignal;
  landed: Promise<string | undefined>;
  /** Leaves the queue, with the commit that has landed or without one. */
  settle(commit?: string): void;
}

export class MergeQueue {
  /** Items join one at a time, since each is built on the last. */
  readonly inTurn = createMutex();
  #places: Place[] = [];
  readonly #resolving = new Map<object, { files: string[]; over: Promise<void>; end(): void }>();

  get waiting(): readonly Place[] {
    return this.#places;
  }

  join(tree: string, onto: string, turn: Place["turn"]): Place {
    const stale = new AbortController();
    const { promise: landed, resolve } = deferred<string | undefined>();
    const place: Place = {
      tree,
      onto,
      turn,
      stale: stale.signal,
      landed,
      settle: (commit) => {
        this.#places = this.#places.filter((other) => other !== place);
        resolve(commit);
      },
    };
    this.#places.push(place);
    void turn.then((parent) => {
      if (parent !== undefined) return;
      place.settle();
      stale.abort();
    });
    return place;
  }

  /** The same turn with another tree. Those behind were built on the old one, and go stale. */
  replace(place: Place, tree: string): Place {
    place.settle();
    return this.join(tree, place.onto, place.turn);
  }

  /**
   * Waits until nobody else is resolving a conflict in these files. Two agents that did so side by
   * side would only conflict again.
   */
  async startResolving(resolver: object, files: string[], signal: AbortSignal): Promise<void> {
    this.stopResolving(resolver);
    const rival = [...this.#resolving.values()].find((other) =>
      other.files.some((file) => files.includes(file)),
    );
    if (rival) {
      await unlessAborted(rival.over, signal);
      return this.startResolving(resolver, files, signal);
    }
    const { promise: over, resolve: end } = deferred<void>();
    this.#resolving.set(resolver, { files, over, end });
  }

  stopResolving(resolver: object): void {
    this.#resolving.get(resolver)?.end();
    this.#resolving.delete(resolver);
  }
}

export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason), { once: true });
    promise.then(resolve, reject);
  });
}
