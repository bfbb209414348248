import * as fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createProject, item, RAUF, until } from "./support/project.ts";
import { clientFor, serve, serveDashboard } from "./support/server.ts";

test("the dashboard starts in the background, and a loop that it started outlives it", async () => {
  const project = createProject({
    agent: 'mark begun; await go; echo x > "$ID.txt"; echo RAUF_DONE',
  });
  onTestFinished(async () => {
    await project.rauf("server", "stop");
  });
  // `server` alone is `server start`.
  const started = (await project.rauf("server", "--port", "0", "--json")).json();
  const record = path.join(project.home, ".rauf/server.json");
  expect(fs.statSync(record).mode & 0o777).toBe(0o600);
  expect((await project.rauf("server", "status", "--json")).json()).toEqual(started);
  expect((await project.rauf("server", "start")).stdout).toContain(started.url);

  const { data, port } = clientFor(started.url, project.dir);
  const taken = await project.rauf("inspect", "--port", port);
  expect([taken.code, taken.stderr]).toEqual([2, expect.stringContaining("--port")]);

  await data("start", {}, {});
  await project.marked("begun");
  const { loops, projects } = await data("overview");
  expect(loops).toMatchObject([{ project: project.dir, status: { loopState: "RUNNING" } }]);
  expect(projects).toHaveLength(1);

  expect((await project.rauf("server", "stop", "--json")).json().stopped).toBe(true);
  expect((await project.rauf("server", "status", "--json")).json()).toEqual({ running: false });
  expect(project.exists(record)).toBe(false);
  project.mark("go");
  await until(() => project.state().status === "complete" && !project.exists(".rauf/.loop.lock"));
  expect(project.landed()).toEqual(["001"]);
});

test("an item's attempts, output and diff are found across runs", async () => {
  const project = createProject({
    agent: `echo "try $N" > work.txt; echo "Said in attempt $N"
      if [ $N = 1 ]; then echo "RAUF_NEEDS_HUMAN: Which one?"; else echo RAUF_DONE; fi`,
    verify: "echo checked; ! grep -q 'try 2' work.txt",
  });
  const { api, data } = await serveDashboard(project);
  const id = { id: "001" };
  const outcomes = async (name: string, query = {}) =>
    (await data(name, query)).attempts.map(({ outcome }: any) => outcome);

  await project.run();
  expect(await data("items")).toMatchObject([{ outcome: "needs_human", reason: "Which one?" }]);
  expect(await data("diff", id)).toMatchObject({
    source: "Parked",
    patch: expect.stringContaining("+try 1"),
  });
  expect(await outcomes("timeline")).toEqual(["needs_human"]);
  expect((await api("control", {}, { type: "CANCEL", now: false })).status).toBe(409);

  await data("control", {}, { type: "ANSWER", itemId: "001", text: "The first" });
  await data("control", {}, { type: "RESUME" });
  await until(async () => (await data("status")).loopState === "COMPLETE");

  expect(await outcomes("history", id)).toEqual(["needs_human", "failed", "done"]);
  expect((await data("history", id)).verify).toMatchObject({
    passed: true,
    outputTail: expect.stringContaining("checked"),
  });
  expect(JSON.stringify(await data("transcript", id))).toMatch(/attempt 1.*attempt 2.*attempt 3/);
  const diff = await data("diff", id);
  expect(diff).toMatchObject({ source: "Landed", patch: expect.stringContaining("+try 3") });
  expect(diff.patch).not.toContain("backlog.json");

  const [past] = await data("runs");
  expect(await outcomes("timeline")).toEqual(["failed", "done"]);
  expect(await outcomes("timeline", { run: past.name })).toEqual(["needs_human"]);
  expect((await data("frame", { run: past.name })).loop).toMatchObject({
    from: "paused_human",
    trigger: "ANSWER",
  });
});

test("items are added and edited by the rules of the command line", async () => {
  const project = createProject({ items: [item("001", { custom: 1 })] });
  const { api, data } = await serve(project, "inspect");
  expect(await data("add", {}, { title: "Second", dependsOn: ["001"] })).toMatchObject({
    id: "002",
  });
  await data("edit", { id: "001" }, { priority: 1 });
  const cycle = await api("edit", { id: "001" }, { dependsOn: ["002"] });
  expect([cycle.status, cycle.json().error.message]).toEqual([
    400,
    expect.stringMatching(/cycle/i),
  ]);
  expect((await api("edit", { id: "001" }, { status: "done" })).status).toBe(400);
  expect((await api("add", {}, { title: " " })).status).toBe(400);
  expect(project.items()).toMatchObject([
    { priority: 1, custom: 1, status: "pending" },
    { title: "Second" },
  ]);
});

test("the page is no part of the program that every command loads", () => {
  const read = (name: string) => fs.readFileSync(path.join(path.dirname(RAUF), name), "utf8");
  expect(read("page.js")).toContain("Answer and resume");
  expect(read("commands.js")).not.toContain("Answer and resume");
});

test("the home page and projects status see that an item's commit was reverted", async () => {
  const project = createProject({ items: [item("001", { status: "done" })] });
  project.write("001.txt", "");
  project.commitAll("Item 001\n\nRauf-Backlog: .rauf\nRauf-Item: 001");
  const completedAt = project.git("log", "-1", "--format=%aI");
  const items = [item("001", { status: "done", completedAt })];
  project.write(".rauf/backlog.json", { project: "test", description: "", items });
  const { data } = await serveDashboard(project);
  const onCard = async () => (await data("overview")).projects[0].status.backlogSummary;
  expect(await onCard()).toMatchObject({ done: 1 });
  project.git("revert", "--no-edit", "HEAD");
  expect(await onCard()).toMatchObject({ done: 0, rejected: 1 });
  const [{ backlogs }] = (await project.rauf("projects", "status", "--json")).json();
  expect(backlogs[0].status.backlogSummary).toEqual(await onCard());
});
