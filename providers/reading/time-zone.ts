import { tzOffset } from "@date-fns/tz/tzOffset";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** How far a zone's clocks are ahead of UTC at an instant, in milliseconds. */
export type Zone = (instant: number) => number;

const OFFSET_HOURS: Record<string, number> = {
  PST: -8,
  PDT: -7,
  MST: -7,
  MDT: -6,
  CST: -6,
  CDT: -5,
  EST: -5,
  EDT: -4,
  BST: 1,
  CET: 1,
  CEST: 2,
  EET: 2,
  EEST: 3,
  IST: 5.5,
  JST: 9,
  KST: 9,
  AEST: 10,
  AEDT: 11,
};

const REGIONS: Record<string, string> = {
  PT: "America/Los_Angeles",
  MT: "America/Denver",
  CT: "America/Chicago",
  ET: "America/New_York",
  Pacific: "America/Los_Angeles",
  Mountain: "America/Denver",
  Central: "America/Chicago",
  Eastern: "America/New_York",
};

/** An agent that names no zone prints the time of the machine that it runs on. */
const localZone: Zone = (instant) => -new Date(instant).getTimezoneOffset() * MINUTE;

/** The zone that is named at the start of a text, such as ` (Asia/Seoul)` or ` GMT-3`. */
export function zoneAt(text: string): Zone {
  const rest = text.replace(/^[\s(]+/, "");
  const offset = /^(?:UTC|GMT|Z\b|(?=[+-]\d\d:?\d\d))(?:\s?([+-])(\d\d?):?(\d\d)?)?/.exec(rest);
  if (offset) {
    const [, sign, hours = 0, minutes = 0] = offset;
    return () => (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  }
  const name = /^[A-Z][\w+/-]*/.exec(rest)?.[0] ?? "";
  const hours = OFFSET_HOURS[name];
  if (hours !== undefined) return () => hours * HOUR;
  const region = REGIONS[name] ?? name;
  if (!region.includes("/") || Number.isNaN(tzOffset(region, new Date()))) return localZone;
  return (instant) => tzOffset(region, new Date(instant)) * MINUTE;
}

/**
 * The instants at which a zone's clocks show `wall` (a clock reading, counted as if it were UTC),
 * earliest first. There are two in the hour that repeats when summer time ends.
 */
export function instantsOf(wall: number, zone: Zone): number[] {
  const guesses = [wall - zone(wall - DAY), wall - zone(wall + DAY)];
  const exact = guesses.filter((instant) => instant + zone(instant) === wall);
  return exact.length > 0 ? exact : guesses.slice(0, 1);
}
