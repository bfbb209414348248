import { expect, onTestFinished, test, vi } from "vitest";
import { afterWakingTime } from "./timers.ts";

test("a suspend does not count against a time limit", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const then = vi.fn();
  afterWakingTime(60_000, then);
  // After a suspend the clock has jumped, and the timer that was due fires at once.
  vi.setSystemTime(Date.now() + 3_600_000);
  vi.advanceTimersToNextTimer();
  expect(then).not.toHaveBeenCalled();
  vi.advanceTimersByTime(59_000);
  expect(then).toHaveBeenCalledOnce();
});
