import { failedCount } from "../../schemas/item-facts.ts";
import type { DerivedStatus } from "../../schemas/status.ts";

/** The exit code of `loop run`, `resume` and `status`. */
export function exitCodeOf({ loopState, backlogSummary }: DerivedStatus): number {
  switch (loopState) {
    case "IDLE":
    case "COMPLETE":
    case "PAUSED":
      return failedCount(backlogSummary) > 0 ? 5 : 0;
    case "NOT_INSTALLED":
      return 0;
    case "ERROR":
      return 1;
    case "PAUSED_HUMAN":
      return 3;
    case "LIMIT_REACHED":
    case "SLEEPING_LIMIT":
    case "WEEKLY_LIMIT":
    case "PAUSED_USAGE_LIMIT":
      return 4;
    case "RUNNING":
    case "REVIEWING":
      return 6;
  }
}
