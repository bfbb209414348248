import { expect, test } from "vitest";
import { attempt, completed, eventLog, landing, started } from "../../tests/support/events.ts";
import { createProject, item } from "../../tests/support/project.ts";
import { resolvePaths } from "../store/paths.ts";
import { buildReport } from "./report.ts";

const done = (id: string, completedAt: string, fields = {}) =>
  item(id, { status: "done", completedAt, ...fields });

test("a night that was resumed is reported whole: swept items, and attempts across runs", async () => {
  const project = createProject({
    items: [done("002", "2026-01-02T07:00:03Z")],
    files: {
      ".rauf/archive/2026-01.json": {
        month: "2026-01",
        items: ["000", "001"].map((id) => done(id, "2026-01-01T22:00:03Z")),
      },
      ".rauf/runs/1.ndjson": eventLog("2026-01-01T09:00:00Z", [
        started,
        ...landing("000"),
        completed(),
      ]),
      ".rauf/runs/2.ndjson": eventLog("2026-01-01T22:00:00Z", [
        started,
        ...landing("001"),
        ...attempt("002", { type: "needs_human", reason: "Which?" }),
        { ...completed(), needsHumanCount: 1 },
      ]),
      ".rauf/events.ndjson": eventLog("2026-01-02T07:00:00Z", [
        started,
        ...landing("002"),
        completed(),
      ]),
    },
  });
  const paths = resolvePaths(project.dir);
  const report = await buildReport(paths);
  expect(report.items).toMatchObject([
    { id: "001", outcome: "done", commitSha: "sha001", attempts: 1, verify: "passed" },
    { id: "002", filesChanged: 2, attempts: 2, durationMs: 4000, costUsd: 2 },
  ]);
  expect(report.totals).toMatchObject({ runs: 2, costUsd: 3, durationMs: 6000 });

  const lastRun = await buildReport(paths, { lastRun: true });
  expect(lastRun.items).toMatchObject([{ id: "002", attempts: 1, costUsd: 1 }]);
});

test("each unfinished item says why, and what continues it", async () => {
  const blocked = (id: string, fields = {}) =>
    item(id, { status: "blocked", blockedReason: `Why ${id}`, ...fields });
  const { dir } = createProject({
    items: [
      blocked("1"),
      blocked("2", { needsHuman: true }),
      blocked("3", { deferred: true }),
      item("5", { dependsOn: ["4"] }),
      item("4", { dependsOn: ["2"] }),
      item("6", { dependsOn: ["99"] }),
      item("7"),
    ],
  });
  const answer = `rauf resume ${dir} --answer 2 'your answer'`;
  expect((await buildReport(resolvePaths(dir))).items).toMatchObject([
    {
      outcome: "blocked",
      reason: "Why 1",
      next: `rauf backlog unblock ${dir} 1 && rauf resume ${dir}`,
    },
    { outcome: "needs_human", reason: "Why 2", next: answer },
    { outcome: "deferred", next: `rauf resume ${dir}` },
    { outcome: "stuck", reason: "Waits for 4, and so for 2", next: answer },
    { outcome: "stuck", reason: "Waits for 2", next: answer },
    { outcome: "stuck", reason: "Waits for 99, which does not exist" },
    { outcome: "pending" },
  ]);
});

test("where all that is left waits for a rejected item, the next step is to unblock that", async () => {
  const items = [item("1", { status: "blocked", rejected: true }), item("2", { dependsOn: ["1"] })];
  const nextFor = async (all: object[]) =>
    (await buildReport(resolvePaths(createProject({ items: all }).dir))).next;
  expect(await nextFor(items)).toEqual([
    { what: "Let 2 run", command: expect.stringMatching(/^rauf backlog unblock \S+ 1 &&/) },
  ]);
  expect(await nextFor([...items, item("3")])).toMatchObject([{ what: "Start the loop" }]);
});

test("an earlier item with the same id lends nothing, and git has the commit that no log has", async () => {
  const project = createProject({
    items: [done("001", new Date().toISOString(), { title: "Another" }), item("002")],
    files: {
      ".rauf/events.ndjson": eventLog("2020-01-01T00:00:00Z", [
        started,
        ...landing("001"),
        ...landing("002"),
      ]),
    },
  });
  const commit = (backlog: string) => {
    project.git(
      "commit",
      "--allow-empty",
      "-m",
      `Work\n\nRauf-Backlog: ${backlog}\nRauf-Item: 001`,
    );
    return project.git("rev-parse", "HEAD");
  };
  const commitSha = commit(".rauf");
  commit("specs/x/.rauf");
  const { items } = await buildReport(resolvePaths(project.dir));
  expect(items[0]).toEqual({ id: "001", title: "Another", outcome: "done", commitSha, files: [] });
  expect(items[1]).not.toHaveProperty("attempts");
});

const at = (time: string, event: object) => ({ ...event, timestamp: `2026-01-01T${time}Z` });
const [selected, exited, landed] = landing("001");
const spawned = { type: "llm_spawned", itemId: "001", provider: "x", timeoutMinutes: 60 };
const verifying = { type: "verify_started", itemId: "001", command: "test" };

async function reportOf(events: object[], fields = {}) {
  const files = { ".rauf/events.ndjson": eventLog("2026-01-01T00:00:00Z", events) };
  const project = createProject({ items: [item("001", fields)], files });
  project.write(".rauf/rauf.log", "[2026-01-01 00:00:00] Loop started (maxIterations=20)\n");
  return buildReport(resolvePaths(project.dir));
}

test("status and the report count the same time, without a sleep or the gap after a crash", async () => {
  const { status, totals, items } = await reportOf(
    [
      at("00:00:00", started),
      at("00:00:00", selected),
      at("00:00:00", spawned),
      at("00:01:00", exited),
      at("00:01:01", { type: "sleep_start", sleepUntil: "2026-01-01T05:00:00Z", reason: "" }),
      at("05:00:00", { type: "sleep_end" }),
      at("05:00:00", selected),
      at("05:00:00", spawned),
      at("05:02:00", exited),
      at("09:00:00", { ...started, restored: true }),
      at("09:00:00", verifying),
      at("09:00:30", landed),
      at("09:00:31", completed()),
    ],
    { status: "done" },
  );
  expect(status).toMatchObject({ elapsed: 210, endUnknown: true });
  expect(totals).toMatchObject({ durationMs: 210_000, endUnknown: true, costUsd: 2 });
  expect(items).toMatchObject([{ attempts: 2, durationMs: 210_000, endUnknown: true }]);
});

test("the attempt that a halt ended is counted, and a verdict without an agent's turn is not", async () => {
  const failed = { type: "verify_finished", itemId: "001", passed: false };
  const turn = [selected, spawned, exited, verifying, { ...failed, durationMs: 1, outputTail: "" }];
  const retried = { type: "item_retried", itemId: "001", attempt: 1, maxRetries: 3 };
  const requeued = { type: "item_requeued", itemId: "001", reason: "The run halted." };
  const halted = await reportOf([started, ...turn, retried, ...turn, requeued]);
  expect(halted.items).toMatchObject([{ attempts: 2, verify: "failed", reason: requeued.reason }]);

  const blocked = { type: "item_blocked", itemId: "001", reason: "No." };
  const refused = await reportOf([started, ...turn, retried, blocked, completed(0, 1)], {
    status: "blocked",
  });
  expect(refused.items).toMatchObject([{ attempts: 1 }]);
  expect(refused.next).toEqual([]);
});
