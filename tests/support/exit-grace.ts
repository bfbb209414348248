import { onTestFinished, vi } from "vitest";
import { EXIT_GRACE_MS } from "../../services/agent/end-watch.ts";

/** For the rest of the test, an agent may stay 50 ms after its final result. */
export function shortenExitGrace(): void {
  const original = setTimeout;
  const spy = vi
    .spyOn(globalThis, "setTimeout")
    .mockImplementation((then, ms, ...rest) =>
      original(then, ms === EXIT_GRACE_MS ? 50 : ms, ...rest),
    );
  onTestFinished(() => spy.mockRestore());
}
