import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { firstOf, timeLimit } from "./abort-signals.ts";

test("a time limit outlives a garbage collection", async () => {
  setFlagsFromString("--expose-gc");
  const signal = firstOf(timeLimit(100), undefined);
  const aborted = once(signal, "abort");
  await setImmediate();
  runInNewContext("gc")();
  await aborted;
  expect(signal.aborted).toBe(true);
});
