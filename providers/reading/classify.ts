import type { AgentFailure } from "../../schemas/agent.ts";
import { oneLine } from "../../schemas/text.ts";
import type { Provider, ReportedError } from "../provider.ts";
import { resetTime } from "./reset-time.ts";
import { DAY, MINUTE } from "./time-zone.ts";
import * as wording from "./wording.ts";

const MESSAGE_LIMIT = 1000;
/** A wait that is shorter than this is a throttle, whatever the message calls it. */
const BRIEF = 10 * MINUTE;
const BILLING_FIX = "Add credit or raise the limit on that account, or choose another --agent.";
const PLAN_FIX = "Move that account to a plan that includes this agent, or choose another --agent.";

/** What kind of failure an error is, or `undefined` if it is of no known kind. */
export function classify(
  error: ReportedError,
  provider: Pick<Provider, "login">,
  now: number,
): AgentFailure | undefined {
  const message = oneLine(error.message, MESSAGE_LIMIT);
  const reset = error.resetsAt ?? resetTime(message, now);
  const waitMs = reset === undefined ? undefined : reset - now;
  const at = new Date(reset ?? NaN).toJSON() ?? undefined;
  const status = error.status ?? Number(wording.STATUS.exec(message)?.[1]);
  const cause = error.cause ?? causeOf(message, status, waitMs);
  switch (cause) {
    case "limit": {
      const lastsDays = wording.WEEKLY.test(message) || (waitMs ?? 0) > DAY;
      const window = error.window ?? (lastsDays ? "7d" : "5h");
      return { kind: "usage_limit", message, window, resetsAt: at };
    }
    case "transient": {
      // A gateway that gives a status has answered, whatever it says of the server behind it.
      const unreachable = (!status && wording.UNREACHABLE.test(message)) || undefined;
      return { kind: "transient", message, retryAt: at, unreachable };
    }
    case "login":
      // Claude Code calls every 403 a failed login.
      return {
        kind: "account",
        message,
        fix: wording.NOT_IN_PLAN.test(message) ? PLAN_FIX : provider.login,
      };
    case "billing":
      return { kind: "account", message, fix: BILLING_FIX };
    case "plan":
      return { kind: "account", message, fix: PLAN_FIX };
    case "work":
    case undefined:
      return undefined;
    default:
      return { kind: "bad_request", message, cause };
  }
}

/** The last line of an agent's stderr that is an error of a known kind. */
export function classifyOutput(
  output: string,
  provider: Pick<Provider, "login">,
  now: number,
): AgentFailure | undefined {
  const lines = output.split("\n").filter((line) => line.trim() && !wording.NOTICE.test(line));
  const failures = lines.map((line, index) => {
    const failure = classify({ message: line }, provider, now);
    const lacksTime = failure?.kind === "usage_limit" && !failure.resetsAt;
    // The time to come back often has a line of its own.
    const message = lines.slice(index, index + 2).join(" ");
    return lacksTime || failure?.kind === "transient"
      ? classify({ message }, provider, now)
      : failure;
  });
  return (
    failures.findLast((failure) => failure?.kind !== "transient" && failure) ??
    failures.findLast(Boolean)
  );
}

function causeOf(message: string, status: number, waitMs?: number): ReportedError["cause"] {
  const says = (pattern: RegExp) => pattern.test(message);
  const throttled = status === 429 || says(wording.THROTTLED);
  if (says(wording.PROMPT_TOO_LONG) || status === 413) return "prompt";
  if (says(wording.REFUSED) && !says(wording.BILLING)) return "refused";
  if (status >= 500 || status === 408 || (throttled && says(wording.NOT_THE_PLAN)))
    return "transient";
  if (waitMs !== undefined && (throttled || says(wording.ANY_LIMIT))) {
    if (says(wording.PLAN_LIMIT) || waitMs > BRIEF) return "limit";
    return throttled ? "transient" : "limit";
  }
  if (says(wording.BILLING) || status === 402) return "billing";
  if (says(wording.PLAN_LIMIT)) return "limit";
  // A throttle may advertise a bigger plan too, and a plan may lack only one model.
  if (says(wording.NOT_IN_PLAN) && !says(wording.THROTTLED) && !says(wording.UNKNOWN_MODEL))
    return "plan";
  if (throttled) return "transient";
  if (says(wording.UNKNOWN_MODEL) || (status === 404 && says(/model/i))) return "model";
  if (says(wording.LOGIN) || status === 401 || status === 403) return "login";
  return says(wording.OUTAGE) ? "transient" : undefined;
}
