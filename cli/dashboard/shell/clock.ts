import { type AttemptSpan, formatWorked, timeWorked } from "../../../schemas/timeline.ts";

/** The local time of day, with seconds. */
export function clock(time: string | number): string {
  return new Date(time).toTimeString().slice(0, 8);
}

export function timeOf(attempt: AttemptSpan, now: number): string {
  const time = formatWorked(timeWorked([attempt]), now);
  return attempt.endUnknown ? `${time}, end unknown` : time;
}
