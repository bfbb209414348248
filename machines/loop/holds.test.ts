import fc from "fast-check";
import { expect, it } from "vitest";
import { HOUR, limit, optionsWith, OUTAGE, START } from "../../tests/support/chart-facts.ts";
import type { Trouble } from "../item/failure.ts";
import { type Consequence, consequenceOf, usageHolds, withHold } from "./holds.ts";

const UNKNOWN: Trouble = { kind: "unknown", message: "Exit 1" };
const PATIENT = optionsWith({ circuitBreakerThreshold: 1000 });

function strike(
  before: Consequence,
  trouble: Trouble,
  [startedAt, endedAt]: number[],
  options = PATIENT,
) {
  return consequenceOf(trouble, { provider: "main", startedAt, endedAt }, before.strikes, options);
}

/** Trouble as a provider could state it at some time, with a reset that is missing, past or near. */
const troubles = fc
  .tuple(fc.nat(3), fc.integer({ min: -HOUR, max: 2000 }))
  .map(([kind, ahead]) => (now: number) => {
    const throttle = { ...OUTAGE, retryAt: new Date(now + ahead).toISOString() };
    return [limit(now + ahead), limit(), throttle, UNKNOWN][kind];
  });

it("believes the first stated reset, however soon it is", () => {
  expect(strike({}, limit(START + 5), [START - 1, START]).hold.until).toBe(START + 5);
});

it("waits four times as long after each failure, up to half an hour", () => {
  let last: Consequence = {};
  const waits = [1, 2, 3, 4, 5, 6].map((hour) => {
    last = strike(last, OUTAGE, [hour * HOUR, hour * HOUR]);
    return (last.hold.until - hour * HOUR) / 1000;
  });
  expect(waits).toEqual([20, 80, 320, 1280, 1800, 1800]);
});

it("never spins: whatever a provider keeps saying, twenty tries take over an hour", () => {
  const property = fc.property(fc.array(troubles, { minLength: 20, maxLength: 20 }), (all) => {
    let [now, last]: [number, Consequence] = [START, {}];
    for (const troubleAt of all) {
      last = strike(last, troubleAt(now), [now, now]);
      expect(last.hold.until).toBeGreaterThan(now);
      now = last.hold.until;
    }
    expect(now - START).toBeGreaterThan(HOUR);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

it("counts attempts that fail side by side as one", () => {
  const attempts = fc.array(fc.tuple(fc.nat(999), fc.nat(999)), { minLength: 2, maxLength: 8 });
  const property = fc.property(attempts, fc.boolean(), (spans, limited) => {
    const { strikes } = spans
      .map(([before, after]) => [START - 1 - before, START + after])
      .toSorted((a, b) => a[1] - b[1])
      .reduce<Consequence>((last, span) => strike(last, limited ? limit() : OUTAGE, span), {});
    expect(strikes.failures + strikes.limits).toBe(1);
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

it("trips the breaker when slow failures of two slots overlap in an endless chain", () => {
  let last: Consequence = {};
  // Each attempt takes ten minutes to fail, and one begins every six.
  for (let start = 0; start < 60 && !last.fault; start += 6) {
    last = strike(last, OUTAGE, [start * 60_000, (start + 10) * 60_000], optionsWith());
  }
  expect(last.fault).toMatch(/^Circuit breaker: main failed 3 times/);
});

it("never lets limits trip the breaker", () => {
  let last: Consequence = {};
  for (let hour = 0; hour < 10; hour++) {
    last = strike(last, limit(), [hour * HOUR, hour * HOUR], optionsWith());
    expect(last.fault).toBeUndefined();
  }
});

it("keeps each provider's longest hold", () => {
  const hold = fc.record({ provider: fc.constantFrom("a", "b"), until: fc.nat(9) });
  const property = fc.property(fc.array(hold), (all: any[]) => {
    const longest = new Map(
      all.toSorted((a, b) => a.until - b.until).map((it) => [it.provider, it]),
    );
    const kept = all.reduce(withHold, []);
    expect(kept).toHaveLength(longest.size);
    expect(kept).toEqual(expect.arrayContaining([...longest.values()]));
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

it("holds a provider at --max-usage until its window resets, and not for a window that has", () => {
  const used = (utilization: number, resets: number) =>
    ({ window: "5h", utilization, resetsAt: new Date(resets).toISOString() }) as const;
  const readings = [used(79, START + HOUR), used(80, START + 2 * HOUR), used(99, START - 1)];
  const holds = usageHolds("main", readings, optionsWith({ maxUsage: 80 }), START);
  expect(holds.map(({ until }) => until)).toEqual([START + 2 * HOUR]);
});
