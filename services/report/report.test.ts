import { expect, test } from "vitest";
import { attempt, completed, eventLog, landing, started } from "../../tests/support/events.ts";
import { createProject, item } from "../../tests/support/project.ts";
import { resolvePaths } from "../store/paths.ts";
import { buildReport } from "./report.ts";
import { readHistory } from "./run-history.ts";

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
  expect(report.totals).toMatchObject({ runs: 2, costUsd: 3, durationMs: 11_000 });

  const lastRun = await buildReport(paths, { run: readHistory([paths.eventsLog]) });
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
  expect(items[0]).toEqual({ id: "001", title: "Another", outcome: "done", commitSha });
  expect(items[1]).not.toHaveProperty("attempts");
});
