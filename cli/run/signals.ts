import type { RunHandle } from "../../services/run/run-request.ts";

/** npm passes on the Ctrl-C that the terminal has already sent to the whole process group. */
const ECHO_MS = process.env.npm_command ? 300 : 0;

/**
 * Turns signals into cancels, from now until `release`. One that comes before there is a run to
 * `attach` is kept, and then ends the run at once: there is no work yet that is worth finishing.
 */
export function catchSignals(tell: (text: string) => void) {
  let run: RunHandle | undefined;
  let asked: { now: boolean; at: number } | undefined;

  function cancel(now: boolean): void {
    if (asked?.now) return;
    asked = { now: now || !run, at: performance.now() };
    tell(
      asked.now
        ? "Stopping now. Unfinished edits are parked."
        : "Letting the running items finish. Press Ctrl-C again to end them now.",
    );
    run?.cancel(asked.now);
  }

  const handlers = Object.entries({
    SIGINT() {
      if (!asked || performance.now() - asked.at >= ECHO_MS) cancel(asked !== undefined);
    },
    SIGTERM: () => cancel(true),
    SIGHUP: () => cancel(true),
  });
  for (const [signal, handler] of handlers) process.on(signal, handler);
  return {
    attach(started: RunHandle): void {
      run = started;
      if (asked) run.cancel(true);
    },
    release(): void {
      for (const [signal, handler] of handlers) process.off(signal, handler);
    },
  };
}
