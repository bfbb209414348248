import { DAY } from "./time-zone.ts";

const WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

/** How each month's name begins in English, and where it differs in German and the Romance languages. */
const MONTHS = [
  /^(?:jan|ene|gen)/,
  /^f[eé][bv]/,
  /^m[aä]r/,
  /^a[pbv]r/,
  /^ma[yig]/,
  /^(?:jun|juin|giu)/,
  /^(?:jul|juil|lug)/,
  /^(?:aug|ago|ao[uû])/,
  /^se[pt]/,
  /^o[ckut]t/,
  /^nov/,
  /^d[eéi][cz]/,
];

const DATES = [
  /(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)/g,
  /(?<month>\p{L}{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?\b(?:,? (?<year>\d{4}))?/gu,
  /\b(?<day>\d\d?)(?:st|nd|rd|th|\.)? (?:de |of )?(?<month>\p{L}{3,9})\.?(?:,? (?:de )?(?<year>\d{4}))?/gu,
  /\b(?<month>\d\d?)\/(?<day>\d\d?)\/(?<year>\d{4})/g,
];

/**
 * The days that a text may mean, earliest first, or `undefined` if it names none. Days are
 * midnights, counted as if they were UTC.
 */
export function daysNamed(text: string, today: number): number[] | undefined {
  const lower = text.toLowerCase();
  for (const { groups = {} } of DATES.flatMap((pattern) => [...lower.matchAll(pattern)])) {
    const name = groups.month ?? "";
    const month = Number(name) ? Number(name) - 1 : MONTHS.findIndex((start) => start.test(name));
    if (month < 0 || month > 11) continue;
    const thisYear = new Date(today).getUTCFullYear();
    const years = groups.year ? [Number(groups.year)] : [thisYear - 1, thisYear, thisYear + 1];
    return years
      .map((year) => Date.UTC(year, month, Number(groups.day)))
      .toSorted((one, other) => Math.abs(one - today) - Math.abs(other - today))
      .slice(0, 1);
  }
  if (/\btomorrow\b/.test(lower)) return [today + DAY];
  if (/\btoday\b/.test(lower)) return [today];
  const name = /\b(sun|mon|tue|wed|thu|fri|sat)(?:s|r|rs|(?:s|nes|rs|ur)?day)?\b/.exec(lower)?.[1];
  if (name === undefined) return undefined;
  const daysAgo = (new Date(today).getUTCDay() - WEEKDAYS.indexOf(name) + 7) % 7;
  return [today - daysAgo * DAY, today + (7 - daysAgo) * DAY];
}
