import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { resetTime } from "./reset-time.ts";
import { HOUR, MINUTE } from "./time-zone.ts";

const THURSDAY = "2026-12-31T09:03:00Z";
const read = (text: string, now = THURSDAY) =>
  new Date(resetTime(text, Date.parse(now)) ?? NaN).toJSON();

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["resets 10am (Europe/Zurich)", "2026-12-31T09:00"],
  ["resets 8am (Europe/Zurich)", "2027-01-01T07:00"],
  ["resets 6:30pm (Asia/Seoul) · /upgrade", "2026-12-31T09:30"],
  ["resets Jan 2, 10:51pm (UTC)", "2027-01-02T22:51"],
  ["resets Jan 2 at 9pm (America/New_York)", "2027-01-03T02:00"],
  ["resets Mon 12:00am UTC", "2027-01-04T00:00"],
  ["It will reset tomorrow at noon PST.", "2027-01-01T20:00"],
  ["Your quota resets at midnight Pacific time", "2027-01-01T08:00"],
  ["Access resets at 10:57 PM GMT-3.", "2027-01-01T01:57"],
  ["Limited until 2027-01-01T05:30:00+05:30", "2027-01-01T00:00"],
  ["resets at 2026-12-31T12:00:00.000Z", "2026-12-31T12:00"],
  ["You will regain access on 2027-02-01 at 00:00 UTC.", "2027-02-01T00:00"],
  ["try again in 5 days 22 hours 11 minutes.", "2027-01-06T07:14"],
  ["or wait 3 hours and 7 minutes for your limit to reset", "2026-12-31T12:10"],
  ["Your quota will reset after 1h30m0s.", "2026-12-31T10:33"],
  ["Try again in an hour.", "2026-12-31T10:03"],
  ["Retry-After: 3600", "2026-12-31T10:03"],
  ['{"resets_in_seconds":120}', "2026-12-31T09:05"],
  ["usage limit reached|1798761600", "2027-01-01T00:00"],
])("%s", (text, time) => {
  expect(read(text)).toBe(`${time}:00.000Z`);
});

test.each([
  ["try again at Jan 2nd, 2027 12:51 AM.", "2027-01-01T15:51"],
  ["try again at 10 de jul. de 2027, 11:52.", "2027-07-10T02:52"],
  ["resets 8pm", "2026-12-31T11:00"],
  ["resets 8pm (Nowhere/Known)", "2026-12-31T11:00"],
])("with no zone that is known, %j is in this machine's", (text, time) => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  expect(read(text)).toBe(`${time}:00.000Z`);
});

test("a time just before midnight that is read just after it stays in the past", () => {
  expect(read("resets 11:58pm (UTC)", "2027-01-01T00:02:00Z")).toBe("2026-12-31T23:58:00.000Z");
  expect(read("resets Dec 31, 11pm (UTC)", "2027-01-01T03:00:00Z")).toBe(
    "2026-12-31T23:00:00.000Z",
  );
});

test.each([
  "Try again later.",
  "2026-12-31T09:03:00Z ERROR usage limit",
  "try again in a moment. If it persists, check your gateway (127.0.0.1:10259).",
  "retried 5 times (total retry wait time: 51.33 seconds)",
  "Limits reset every 5 hours.",
  "try again in 99999999999999999999 days",
])("finds no time in %j", (text) => {
  expect(read(text)).toBeNull();
});

const zone = fc.constantFrom(
  "UTC",
  "Europe/Zurich",
  "America/St_Johns",
  "Asia/Kathmandu",
  "Pacific/Chatham",
  "America/Los_Angeles",
);
/** Any minute of 2027, and many of those around its changes of summer time. */
const minute = fc.oneof(
  fc.nat(525_600).map((count) => Date.UTC(2027, 0) + count * MINUTE),
  fc
    .tuple(fc.constantFrom("2027-03-13", "2027-03-27", "2027-10-30", "2027-11-06"), fc.nat(2880))
    .map(([day, count]) => Date.parse(day) + count * MINUTE),
);

const clock = (time: number, timeZone: string, date = {}) =>
  new Date(time).toLocaleString("en-US", { timeZone, hour: "numeric", minute: "2-digit", ...date });

test("a clock time of the coming day is read back in any zone, and one just past stays past", () => {
  fc.assert(
    fc.property(minute, zone, fc.integer({ min: -59, max: 21 * 60 }), (now, timeZone, ahead) => {
      const reset = now + ahead * MINUTE;
      const found = resetTime(`resets ${clock(reset, timeZone)} (${timeZone})`, now)!;
      // In the hour that repeats, waking at the earlier of the two loses nothing.
      const repeats = clock(reset - HOUR, timeZone) === clock(reset, timeZone);
      expect(repeats ? [reset, reset - HOUR] : [reset]).toContain(found);
    }),
    { seed: 3, numRuns: 400 },
  );
});

test("a date without a year is read back across the turn of the year", () => {
  fc.assert(
    fc.property(minute, zone, fc.nat(40 * 24 * 60), (now, timeZone, ahead) => {
      const show = (time: number) => clock(time, timeZone, { month: "short", day: "numeric" });
      const reset = now + ahead * MINUTE;
      const found = resetTime(`resets ${show(reset)} (${timeZone})`, now)!;
      expect(show(found)).toBe(show(reset));
      expect(Math.abs(found - reset)).toBeLessThanOrEqual(HOUR);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test("any text gives a valid time or none", () => {
  const word = fc.oneof(
    fc.constantFrom("resets", "in", "at", "Jan", "pm", ":", "-", "h", "UTC+", "(A/B)", "|"),
    fc.nat().map(String),
    fc.nat(99).map(String),
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 12 }), fc.constantFrom(" ", ""), (words, gap) => {
      const time = resetTime(`resets ${words.join(gap)}`, Date.parse(THURSDAY));
      expect(new Date(time ?? 0).toJSON()).not.toBeNull();
    }),
    { seed: 5, numRuns: 1000 },
  );
});
