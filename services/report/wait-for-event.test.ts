import { expect, test } from "vitest";
import { completed, eventLog, landing, started } from "../../tests/support/events.ts";
import { createProject } from "../../tests/support/project.ts";
import { resolvePaths } from "../store/paths.ts";
import { acquireRunLock } from "../store/run-lock.ts";
import { waitForEvent } from "./wait-for-event.ts";

const RUN = "2026-01-01T00:00:00.000Z";
const sleep = (sleepUntil: string) => ({ type: "sleep_start", sleepUntil, reason: "Limit" });

function setUp(events: object[]) {
  const project = createProject();
  const paths = resolvePaths(project.dir);
  const write = (all: object[]) => project.write(paths.eventsLog, eventLog(RUN, all));
  write(events);
  return {
    paths,
    write,
    wait: (cursor = {}) => waitForEvent(paths, { timeoutMs: 30_000, ...cursor }),
  };
}

test("the cursor goes from one notable event to the next, past a back-off, and then to the end", async () => {
  const { wait } = setUp([
    started,
    ...landing("001"),
    sleep("2026-01-01T00:01:00Z"),
    sleep("2026-01-01T05:00:00Z"),
    completed(),
  ]);
  const seen = [];
  let result = await wait({ sinceSeq: 0 });
  for (; !result.terminal; result = await wait({ sinceSeq: result.nextSeq, runId: result.runId })) {
    seen.push(result.event.seq);
  }
  expect(seen).toEqual([3, 5, 6]);
  expect(result).toMatchObject({ event: null, nextSeq: 7, runId: RUN, runChanged: false });
});

test("the cursor of another run replays this one", async () => {
  const { wait } = setUp([started, ...landing("001"), completed()]);
  const replayed = { event: { seq: 3 }, runId: RUN, runChanged: true };
  expect(await wait({ sinceSeq: 4, runId: "earlier" })).toMatchObject(replayed);
  expect(await wait({ sinceSeq: 900 })).toMatchObject(replayed);
});

test("on a live loop it starts at the end, and waits for an event, the timeout or the runner's end", async () => {
  const before = [started, ...landing("001")];
  const { paths, write, wait } = setUp(before);
  const lock = acquireRunLock(paths);
  expect(await wait({ timeoutMs: 0 })).toMatchObject({ timedOut: true, nextSeq: 4, event: null });

  const next = wait();
  write([...before, ...landing("002")]);
  expect(await next).toMatchObject({ card: "[0/1] Item 002 completed: Item 002", nextSeq: 7 });

  const last = wait();
  lock.release();
  expect(await last).toMatchObject({ terminal: true, timedOut: false });
});
