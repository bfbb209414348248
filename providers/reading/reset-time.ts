import { daysNamed } from "./calendar-day.ts";
import { DAY, HOUR, instantsOf, MINUTE, zoneAt } from "./time-zone.ts";

/** A clock time this far in the past has just gone by: it does not mean tomorrow's. */
const JUST_PASSED = HOUR;
const FARTHEST = 400 * DAY;

/** The words that lead up to a reset time. A time without them may be a log's timestamp. */
const CUE =
  /\b(?:reset|renew|refresh|resume|again|retry|wait|until|regain|restore|available|back|lift|replenish|(?:re)?opens)/gi;
const EPOCH = /(?:\||resets?_?at\W{1,4})(\d{10})(?:\d{3})?\b/i;
const SECONDS = /(?:resets?_in_seconds|retry[-_ ]after)["':= ]+(\d+)(?![\d.:-]| ?[a-z])/i;
const AMOUNT =
  /(?<![\d.])(\d+(?:\.\d+)?|\ban?(?= )) ?(ms|milliseconds?|s|sec(?:ond)?s?|m|min(?:ute)?s?|h|hrs?|hours?|d|days?|weeks?)(?![a-z])/gi;
const DURATION = new RegExp(`(?:${AMOUNT.source}(?:,? ?(?:and )?))+`, "i");
const CLOCK =
  /(?<![\d:.+-])(?<hour>[012]?\d)(?::(?<minute>[0-5]\d)(?!\d)(?::(?<second>\d\d)(?:\.\d+)?)? ?(?<half>[ap]\.?m\b\.?)?| ?(?<bareHalf>[ap]\.?m\b\.?))/i;
const UNITS: Record<string, number> = { s: 1000, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };

/** When a provider's error text says to come back, in epoch milliseconds. It may be in the past. */
export function resetTime(message: string, now: number): number | undefined {
  const text = message
    .replace(/https?:\S+/g, "")
    .replace(/\s+/g, " ")
    .replace(/\bmidnight\b/gi, "12am")
    .replace(/\bnoon\b/gi, "12pm");
  const epoch = EPOCH.exec(text)?.[1];
  if (epoch) return Number(epoch) * 1000;
  const seconds = SECONDS.exec(text)?.[1];
  const times = [...text.matchAll(CUE)].map(({ index }) => {
    const clause = text.slice(index, index + 120).replace(/[.!?] [A-Z][a-z]+ .*/, "");
    return absoluteTime(clause, now) ?? relativeTime(clause, now);
  });
  return [seconds ? now + Number(seconds) * 1000 : undefined, ...times].find(
    (time) => time !== undefined && time - now < FARTHEST,
  );
}

function relativeTime(clause: string, now: number): number | undefined {
  const duration = DURATION.exec(clause);
  // "Resets every 5 hours" and "retry wait time: 51 seconds" say nothing of when.
  const lead = clause.slice(0, duration?.index);
  if (!duration || !/(?:\b(?:in|after|wait|for|about)|delay)\W*$/i.test(lead)) return undefined;
  let time = now;
  for (const [, amount, unit = ""] of duration[0].toLowerCase().matchAll(AMOUNT)) {
    const unitMs = /^(?:ms|milli)/.test(unit) ? 1 : (UNITS[unit.charAt(0)] ?? 0);
    time += (amount?.startsWith("a") ? 1 : Number(amount)) * unitMs;
  }
  return Math.ceil(time);
}

function absoluteTime(clause: string, now: number): number | undefined {
  const clock = CLOCK.exec(clause);
  const zone = zoneAt(clock ? clause.slice(clock.index + clock[0].length) : "");
  const today = Math.floor((now + zone(now)) / DAY) * DAY;
  const days = daysNamed(clause.replace(CLOCK, " "), today);
  if (!clock && !days) return undefined;
  const instants = (days ?? [today - DAY, today, today + DAY]).flatMap((day) =>
    instantsOf(day + timeOfDay(clock?.groups ?? {}), zone),
  );
  return instants.find((instant) => instant > now - JUST_PASSED) ?? instants.at(-1);
}

function timeOfDay(clock: Record<string, string | undefined>): number {
  const { hour = 0, minute = 0, second = 0 } = clock;
  const half = (clock.half ?? clock.bareHalf)?.toLowerCase();
  const hours = half ? (Number(hour) % 12) + (half.startsWith("p") ? 12 : 0) : Number(hour);
  return hours * HOUR + Number(minute) * MINUTE + Number(second) * 1000;
}
