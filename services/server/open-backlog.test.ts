import * as fs from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { attempt, eventLog, landing, started } from "../../tests/support/events.ts";
import { createProject } from "../../tests/support/project.ts";
import { resolvePaths } from "../store/paths.ts";
import { acquireRunLock } from "../store/run-lock.ts";
import { OpenBacklog } from "./open-backlog.ts";

const START = "2026-01-01T00:00:00.000Z";
const selected = (itemId: string, slot = 0) => ({
  type: "item_selected",
  itemId,
  title: "",
  priority: 2,
  slot,
});
const moved = (to: string, itemId?: string) => ({
  type: "state_changed",
  machine: itemId ? "item" : "loop",
  from: "",
  to,
  trigger: "",
  itemId,
});

function setUp() {
  const paths = resolvePaths(createProject().dir);
  const backlog = new OpenBacklog(paths);
  return {
    paths,
    write: (events: object[], start = START) =>
      fs.writeFileSync(paths.eventsLog, eventLog(start, events)),
    outcomes: () =>
      backlog.attempts(paths.eventsLog).map(({ itemId, outcome }) => `${itemId} ${outcome}`),
    frame: (at?: number) => backlog.replay(paths.eventsLog).frame(at),
  };
}

test("an attempt is open only while its runner lives, and recovery may still find it done", () => {
  const { paths, write, outcomes } = setUp();
  const beforeCrash = [started, selected("001"), selected("002", 1)];
  write(beforeCrash);
  expect(outcomes()).toEqual(["001 interrupted", "002 interrupted"]);
  const lock = acquireRunLock(paths);
  onTestFinished(() => lock.release());
  expect(outcomes()).toEqual(["001 undefined", "002 undefined"]);
  write([
    ...beforeCrash,
    started,
    { type: "item_completed", itemId: "001", title: "" },
    selected("002"),
  ]);
  expect(outcomes()).toEqual(["001 done", "002 interrupted", "002 undefined"]);
});

test("a line counts once it is whole, and a new run's log replaces what was read", () => {
  const { paths, write, outcomes } = setUp();
  const failed = attempt("001", { type: "item_retried", attempt: 1, maxRetries: 3 });
  const text = eventLog(START, [started, ...failed]);
  fs.writeFileSync(paths.eventsLog, text.slice(0, -20));
  expect(outcomes()).toEqual(["001 interrupted"]);
  fs.appendFileSync(paths.eventsLog, text.slice(-20));
  expect(outcomes()).toEqual(["001 failed"]);
  write([started, ...landing("002"), ...landing("003")], "2026-01-02T00:00:00.000Z");
  expect(outcomes()).toEqual(["002 done", "003 done"]);
});

test("a frame holds the items in flight, and one that has just ended", () => {
  const { write, frame } = setUp();
  write([
    moved("running.working"),
    moved("executing", "a"),
    moved("executing", "b"),
    moved("done", "a"),
    moved("running.checking_usage"),
    moved("starting.opening"),
  ]);
  const items = (at: number) => frame(at).items.map(({ itemId, to }) => `${itemId} ${to}`);
  expect([3, 4, 5, 6].map(items)).toEqual([
    ["a executing", "b executing"],
    ["a done", "b executing"],
    ["b executing"],
    [],
  ]);
  expect(frame(4)).toMatchObject({ position: 4, total: 6, loop: { to: "running.working" } });
});
