import * as fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { derivedStatusSchema } from "../../schemas/status.ts";
import { eventLog } from "../../tests/support/events.ts";
import { createProject, item } from "../../tests/support/project.ts";
import { resolvePaths } from "../store/paths.ts";
import { acquireRunLock } from "../store/run-lock.ts";
import { appendLogLine } from "../store/text-log.ts";
import { listActiveLoops, registerLoop, unregisterLoop } from "../store/active-loops.ts";
import { deriveStatus } from "./derive-status.ts";
import { describeEvent } from "../events/event-text.ts";
import { exitCodeOf } from "./exit-code.ts";

function setUp(items = [item("001")]) {
  const project = createProject({ items });
  const paths = resolvePaths(project.dir);
  return {
    project,
    paths,
    /** With only the fields of the contract's early releases. */
    save: (status: string) =>
      project.write(paths.state, {
        status,
        iteration: 2,
        maxIterations: 5,
        currentItem: null,
        lastSignal: "clean",
        startedAt: "2026-01-01T00:00:00.000Z",
        updatedAt: "2026-01-01T00:01:30.000Z",
        completedItems: [],
        blockedItems: [],
      }),
    outcome: () => {
      const status = derivedStatusSchema.parse(deriveStatus(paths));
      return `${status.loopState} ${exitCodeOf(status)}`;
    },
  };
}

test("each status has the contract's state and exit code, and a live one needs its runner", () => {
  const { paths, save, outcome } = setUp();
  expect(outcome()).toBe("IDLE 0");
  const resting = { complete: 0, paused: 0, error: 1, weekly_limit: 4 };
  for (const [status, code] of Object.entries(resting)) {
    save(status);
    expect(outcome()).toBe(`${status.toUpperCase()} ${code}`);
  }
  expect(deriveStatus(paths).elapsed).toBe(90);
  for (const [status, code] of Object.entries({ running: 6, reviewing: 6, sleeping_limit: 4 })) {
    save(status);
    expect(outcome()).toBe("ERROR 1");
    const lock = acquireRunLock(paths);
    expect(outcome()).toBe(`${status.toUpperCase()} ${code}`);
    lock.release();
  }
});

test("a run that paused for a question awaits a human only while a question is open", () => {
  const asking = setUp([item("001", { status: "blocked", needsHuman: true })]);
  const answered = setUp();
  for (const { save } of [asking, answered]) save("paused_human");
  expect([asking.outcome(), answered.outcome()]).toEqual(["PAUSED_HUMAN 3", "PAUSED 0"]);
});

test("a runner that has the lock and no state yet is not taken for the run before it", () => {
  const { paths, save, outcome } = setUp();
  save("complete");
  acquireRunLock(paths);
  expect(outcome()).toBe("RUNNING 6");
});

test("only a real block is exit 5", () => {
  const blocked = (id, fields) => item(id, { status: "blocked", ...fields });
  const excused = [blocked("1", { deferred: true }), blocked("2", { needsHuman: true })];
  expect(setUp(excused).outcome()).toBe("IDLE 0");
  expect(setUp([...excused, blocked("3", {})]).outcome()).toBe("IDLE 5");
});

test("a broken backlog is an error, a wrong folder is refused, and no marker is not installed", () => {
  const { project, paths, outcome } = setUp();
  expect(() => deriveStatus(resolvePaths(project.dir, "typo"))).toThrow("There is no backlog");
  project.write(paths.backlog, "{");
  expect(outcome()).toBe("ERROR 1");
  fs.rmSync(paths.marker);
  expect(outcome()).toBe("NOT_INSTALLED 0");
});

test("without state.json, the progress comes from the text log and the ending from the events", () => {
  const { project, paths, outcome } = setUp();
  const counts = { type: "loop_completed", completedCount: 1, blockedCount: 0 };
  const endings = {
    "COMPLETE 0": counts,
    "PAUSED_HUMAN 3": { type: "loop_paused", reason: "needs_human", itemId: "001" },
    "PAUSED 0": { type: "loop_cancelled" },
    "WEEKLY_LIMIT 4": { type: "loop_limited", status: "weekly_limit", reason: "Out" },
    "ERROR 1": { type: "notice", level: "info", message: "Loop completed" },
  };
  let day = 0;
  for (const [expected, ending] of Object.entries(endings)) {
    const events = [
      { type: "loop_started", maxIterations: 9 },
      { type: "iteration_start", iteration: 3, maxIterations: 9 },
      { type: "item_blocked", itemId: "001", reason: "x\nLoop completed" },
      ending,
    ];
    const asks = ending.type === "loop_paused" && { status: "blocked", needsHuman: true };
    project.write(paths.backlog, {
      project: "",
      description: "",
      items: [item("001", asks || {})],
    });
    for (const event of events) appendLogLine(paths, describeEvent(event));
    project.write(paths.eventsLog, eventLog(`2026-01-0${++day}T00:00:00Z`, events));
    expect(outcome()).toBe(expected);
  }
  expect(deriveStatus(paths)).toMatchObject({
    stateSource: "log-parsing",
    iteration: 3,
    maxIterations: 9,
    lastSignal: "blocked",
  });
  fs.rmSync(paths.eventsLog);
  appendLogLine(paths, "Max iterations reached (9)");
  expect(outcome()).toBe("LIMIT_REACHED 4");
});

test("the registry lists a loop while it holds its lock, and survives a home it cannot write", () => {
  const { project, paths } = setUp();
  vi.stubEnv("HOME", project.home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const lock = acquireRunLock(paths);
  registerLoop(paths, "running");
  expect(listActiveLoops()).toMatchObject([{ projectPath: project.dir, status: "running" }]);
  lock.release();
  expect(listActiveLoops()).toEqual([]);
  expect(fs.readdirSync(path.join(project.home, ".rauf/active"))).toEqual([]);

  vi.stubEnv("HOME", paths.marker);
  registerLoop(paths, "running");
  unregisterLoop(paths);
  expect(listActiveLoops()).toEqual([]);
});
