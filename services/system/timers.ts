/** A longer delay would fire at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;
const TICK_MS = 1000;

/**
 * Calls `then` once the machine has been awake for so long, and returns a function that cancels
 * that. A suspend of any length costs one tick.
 */
export function afterWakingTime(ms: number, then: () => void): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number) => {
    timer = setTimeout(
      () => (left > TICK_MS ? wait(left - TICK_MS) : then()),
      Math.min(left, TICK_MS),
    );
  };
  wait(ms);
  return () => clearTimeout(timer);
}
