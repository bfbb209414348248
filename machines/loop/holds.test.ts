import fc from "fast-check";
import { expect, it } from "vitest";
import {
  HOUR,
  limit,
  optionsWith,
  OUTAGE,
  START,
  STRANGE,
} from "../../tests/support/chart-facts.ts";
import type { AgentFailure } from "../../schemas/agent.ts";
import { type Hold, holdAfter, type Streak, streakOf, usageHolds, withHold } from "./holds.ts";

type Standing = { streaks: Streak[]; hold?: Hold };
const FRESH: Standing = { streaks: [] };

function after({ streaks }: Standing, error: AgentFailure, [startedAt, endedAt]: number[]) {
  const failed = { provider: "main", error, startedAt, endedAt };
  const streak = streakOf({ streaks, proven: [] }, failed);
  const others = streaks.filter(({ kind }) => kind !== streak.kind);
  return { streaks: [streak, ...others], hold: holdAfter(failed, streak, optionsWith()) };
}

/** An error as a provider could state it at some time, with a reset that is missing, past or near. */
const errors = fc
  .tuple(fc.nat(3), fc.integer({ min: -HOUR, max: 2000 }))
  .map(([kind, ahead]) => (now: number) => {
    const throttle = { ...OUTAGE, retryAt: new Date(now + ahead).toISOString() };
    return [limit(now + ahead), limit(), throttle, STRANGE][kind];
  });

it("believes the first stated reset, however soon it is", () => {
  expect(after(FRESH, limit(START + 5), [START - 1, START]).hold.until).toBe(START + 5);
});

it("waits four times as long after each failure, up to five minutes", () => {
  let last = FRESH;
  const waits = [1, 2, 3, 4, 5, 6].map((hour) => {
    last = after(last, OUTAGE, [hour * HOUR, hour * HOUR]);
    return (last.hold.until - hour * HOUR) / 1000;
  });
  expect(waits).toEqual([20, 80, 300, 300, 300, 300]);
});

it("never spins: whatever a provider keeps saying, twenty tries take over half an hour", () => {
  const property = fc.property(fc.array(errors, { minLength: 20, maxLength: 20 }), (all) => {
    let [now, last]: [number, Standing] = [START, FRESH];
    for (const errorAt of all) {
      last = after(last, errorAt(now), [now, now]);
      expect(last.hold.until).toBeGreaterThan(now);
      now = last.hold.until;
    }
    expect(now - START).toBeGreaterThan(HOUR / 2);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

it("counts attempts that fail side by side as one", () => {
  const attempts = fc.array(fc.tuple(fc.nat(999), fc.nat(999)), { minLength: 2, maxLength: 8 });
  const property = fc.property(attempts, fc.boolean(), (spans, limited) => {
    const { streaks } = spans
      .map(([before, after]) => [START - 1 - before, START + after])
      .toSorted((a, b) => a[1] - b[1])
      .reduce<Standing>((last, span) => after(last, limited ? limit() : OUTAGE, span), FRESH);
    expect(streaks).toMatchObject([{ count: 1 }]);
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

it("goes on counting when slow failures of two slots overlap in an endless chain", () => {
  let last = FRESH;
  // Each attempt takes ten minutes to fail, and one begins every six.
  for (let start = 0; start < 60; start += 6) {
    last = after(last, STRANGE, [start * 60_000, (start + 10) * 60_000]);
  }
  expect(last.streaks[0].count).toBe(5);
});

it("takes a server that has never answered for a wrong address, and not for an outage", () => {
  const failed = {
    provider: "main",
    error: { ...OUTAGE, unreachable: true },
    startedAt: 0,
    endedAt: 1,
  };
  const kinds = [[], ["main"]].map((proven) => streakOf({ streaks: [], proven }, failed).kind);
  expect(kinds).toEqual(["other", "outage"]);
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
