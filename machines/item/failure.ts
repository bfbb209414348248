import { tailOf } from "../../schemas/text.ts";

const DETAIL_LIMIT = 3000;

/** Why an attempt did not finish its item. The next attempt is told all of it. */
export interface Failure {
  kind:
    | "verify"
    | "hook"
    | "weakened_tests"
    | "work"
    | "timeout"
    | "no_signal"
    | "conflict"
    | "reworded";
  reason: string;
  /** The part of the output that shows it. */
  detail: string;
}

export function failure(kind: Failure["kind"], reason: string, detail = ""): Failure {
  return { kind, reason, detail: tailOf(detail.trim(), DETAIL_LIMIT) };
}

export function describeFailure({ reason, detail }: Failure): string {
  return detail ? `${reason}\n${detail}` : reason;
}
