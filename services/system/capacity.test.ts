import { setImmediate } from "node:timers/promises";
import { beforeEach, expect, test, vi } from "vitest";
import { CapacityMeter } from "./capacity.ts";

const machine = vi.hoisted(() => ({ user: 0, idle: 0 }));
vi.mock("node:os", () => ({
  availableParallelism: () => 1,
  cpus: () => [{ times: { ...machine, nice: 0, sys: 0, irq: 0 } }],
  freemem: () => 100,
  totalmem: () => 100,
}));

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  return () => void vi.useRealTimers();
});

const forever = () => new Promise(() => {});

async function pass(...samples: ("user" | "idle")[]) {
  for (const kind of samples) {
    machine[kind] += 150;
    await vi.advanceTimersToNextTimerAsync();
  }
  await setImmediate();
}

function ask(meter: CapacityMeter) {
  const answered = vi.fn();
  void meter.spare(new AbortController().signal).then(answered);
  return answered;
}

test("beside a program that has been waiting, one more starts at once, and the next does not", async () => {
  const meter = new CapacityMeter();
  void meter.watch(forever);
  await pass("idle", "idle");
  const [second, third] = [ask(meter), ask(meter)];
  await pass();
  expect([second.mock.calls.length, third.mock.calls.length]).toEqual([1, 0]);
});

test("a program that has just started is given time to show what it takes", async () => {
  const meter = new CapacityMeter();
  void meter.watch(forever);
  await pass("idle", "idle");
  const answered = ask(meter);
  void meter.watch(forever);
  await pass("idle", "user", "user", "idle");
  expect(answered).not.toHaveBeenCalled();
  await pass("idle");
  expect(answered).toHaveBeenCalled();
});

test("nothing is measured once the last program has ended, also if it failed", async () => {
  const failing = new CapacityMeter().watch(() => Promise.reject(new Error("stopped")));
  await expect(failing).rejects.toThrow("stopped");
  expect(vi.getTimerCount()).toBe(0);
});
