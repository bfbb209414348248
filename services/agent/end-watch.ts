import type { Provider } from "../../providers/provider.ts";
import { classify } from "../../providers/reading/classify.ts";
import type { ProcessEnding } from "../process/run-process.ts";
import type { AttemptLog } from "./attempt-log.ts";

/** How long an agent may stay after its final result. */
export const EXIT_GRACE_MS = 5000;
/** Codex fails five times on a WebSocket before it tries plain HTTP, which may work. */
const HOPELESS_FAILURES = 6;

/** Gives a signal that ends an agent which has no more to do, but does not exit. */
export function watchForEnd(log: AttemptLog, provider: Provider) {
  const stop = new AbortController();
  let overstayed = false;
  let grace: NodeJS.Timeout | undefined;
  return {
    signal: stop.signal,

    /** To be called whenever the log has grown. */
    look(): void {
      if (isHopeless(log, provider)) stop.abort();
      if (log.finished) {
        grace ??= setTimeout(() => {
          overstayed = true;
          stop.abort();
        }, EXIT_GRACE_MS);
      } else {
        clearTimeout(grace);
        grace = undefined;
      }
    },

    /** An agent that was ended after its final result has not failed. */
    judge: (ending: ProcessEnding): ProcessEnding =>
      overstayed ? { ...ending, exitCode: 0, timedOut: false } : ending,

    end: () => clearTimeout(grace),
  };
}

/** With a wrong key or address Claude Code would go on trying for three minutes, and Codex for ever. */
function isHopeless({ firstFailures, retrying }: AttemptLog, provider: Provider): boolean {
  if (!retrying || firstFailures < HOPELESS_FAILURES) return false;
  const failure = classify(retrying, provider, Date.now());
  return failure?.kind === "account" || (failure?.kind === "transient" && !!failure.unreachable);
}
