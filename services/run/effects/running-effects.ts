/** Leaving a state aborts its effect but does not wait for it. What comes next has to. */
export class RunningEffects {
  readonly #running = new Map<Promise<unknown>, { subject: string; signal: AbortSignal }>();

  /** Runs an effect once the aborted ones on the same subject have come to an end. */
  async run<T>(subject: string, signal: AbortSignal, effect: () => Promise<T>): Promise<T> {
    const earlier = [...this.#running].filter(
      ([, other]) => other.subject === subject && other.signal.aborted,
    );
    const result = Promise.allSettled(earlier.map(([promise]) => promise)).then(() => {
      signal.throwIfAborted();
      return effect();
    });
    this.#running.set(result, { subject, signal });
    return result.finally(() => this.#running.delete(result));
  }

  /** Waits for every effect that has been aborted. */
  async settled(): Promise<void> {
    await Promise.allSettled(
      [...this.#running].flatMap(([promise, { signal }]) => (signal.aborted ? [promise] : [])),
    );
  }
}
