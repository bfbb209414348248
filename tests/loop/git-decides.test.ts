import path from "node:path";
import { describe, expect, test } from "vitest";
import { afterNight, ITEMS } from "../support/morning.ts";
import { createProject, item } from "../support/project.ts";

describe.each([
  ["committed", false],
  ["local", true],
])("with a %s backlog", (_name, local) => {
  test("what is done on an unmerged branch is not paid for again, and its dependents wait", async () => {
    const project = await afterNight({ local });
    project.git("switch", "--quiet", "main");
    expect(await project.json("status")).toMatchObject({
      loopState: "IDLE",
      backlogSummary: { done: 0 },
      elsewhere: [{ branch: project.night, itemIds: ["001", "002"] }],
    });
    expect((await project.rauf("status")).stdout).toContain(`git merge ${project.night}`);
    project.add("003");
    project.add("004", { dependsOn: ["002"] });
    expect((await project.run("--dry-run", "--json")).json().order).toMatchObject([
      { itemId: "003" },
    ]);
    expect((await project.rauf("resume")).stdout).toContain(`Done on ${project.night} already`);
    expect(project.spawns()).toEqual(["001", "002", "003"]);
    expect(await project.outcomes()).toEqual({ "003": "done", "004": "stuck" });
  });

  test("sweep archives no item whose commit was reverted", async () => {
    const project = await afterNight({ local });
    project.git("revert", "--no-edit", project.commitOf("002"));
    await project.rauf("backlog", "sweep", "--yes");
    expect(project.items().map(({ id }) => id)).toEqual(["002"]);
    await project.rauf("backlog", "reset", "--yes");
    expect(project.items()).toMatchObject([{ id: "002", rejected: true }]);
  });

  test("a reverted item is rejected, also after a rebase, until it is unblocked by its id", async () => {
    const project = await afterNight({ local });
    project.git("revert", "--no-edit", project.commitOf("002"));
    project.git("switch", "--quiet", "main");
    project.git("commit", "--quiet", "--allow-empty", "--message", "Meanwhile");
    project.git("rebase", "--quiet", "main", project.night);
    expect((await project.json("report")).items).toMatchObject([
      { outcome: "done", commitSha: project.commitOf("001") },
      { outcome: "rejected" },
    ]);
    await project.rauf("backlog", "unblock");
    expect((await project.run("--retry-blocked")).code).toBe(0);
    expect([project.spawns(), project.items()[1].rejected]).toEqual([["001", "002"], true]);
    await project.rauf("backlog", "unblock", "002");
    await project.run();
    expect(await project.outcomes()).toEqual({ "001": "done", "002": "done" });
  });

  test("an item that a reset took off the branch is not done, and runs before its dependents", async () => {
    const project = await afterNight({ local });
    const backlog = project.read(".rauf/backlog.json");
    project.git("reset", "--quiet", "--hard", "HEAD^");
    project.write(".rauf/backlog.json", backlog);
    project.add("003", { dependsOn: ["002"], priority: 1 });
    expect(await project.json("status")).toMatchObject({
      loopState: "IDLE",
      backlogSummary: { done: 1 },
    });
    await project.run();
    expect(project.landed()).toEqual(["001", "002", "003"]);
  });

  test("after a squash merge nothing is reopened, and the next report has only the next branch", async () => {
    const project = await afterNight({ local, agent: 'echo "$ID" >> log.txt; echo RAUF_DONE' });
    const remote = path.join(project.scratch, "remote.git");
    project.git("clone", "--quiet", "--bare", ".", remote);
    project.git("remote", "add", "origin", remote);
    project.git("switch", "--quiet", "main");
    project.git("merge", "--quiet", "--squash", project.night);
    project.git("commit", "--quiet", "--message", "The night's work");
    project.git("branch", "--quiet", "-D", project.night);
    project.add("003", { dependsOn: ["002"] });
    await project.run();
    expect(project.spawns()).toEqual(["001", "002", "003"]);
    expect(project.git("branch", "--show-current")).toBe(`${project.night}-2`);
    expect(await project.json("report")).toMatchObject({ items: [{ id: "003" }], doneBefore: 2 });
  });
});

test("an item that was done by hand stays done, and another item with a reverted id runs", async () => {
  const project = await afterNight({ local: true });
  project.git("reset", "--quiet", "--hard", "HEAD^");
  project.git("revert", "--no-edit", "HEAD");
  await project.nextSecond();
  const byHand = item("002", { status: "done", completedAt: new Date().toISOString() });
  const items = [item("001", { title: "Something else" }), byHand];
  project.write(".rauf/backlog.json", { project: "test", description: "", items });
  expect(await project.outcomes()).toEqual({ "001": "pending", "002": "done" });
});

test("a reset during the run is noticed before a dependent starts", async () => {
  const project = createProject({
    items: [item("001"), item("002"), item("003", { dependsOn: ["001", "002"] })],
    agent: '[ $ID != 002 ] || { mark working; await reset; }; echo > "$ID.txt"; echo RAUF_DONE',
  });
  const run = project.run();
  await project.marked("working");
  project.git("reset", "--quiet", "--hard", "HEAD^");
  project.mark("reset");
  expect((await run).stdout).toContain("Item 001 is pending again");
  expect(project.landed()).toEqual(["002", "001", "003"]);
});

test.each(["develop", "stable"])("a run leaves the default branch %s alone", async (name) => {
  const project = createProject();
  project.git("branch", "--move", name);
  if (name === "stable") {
    project.git("update-ref", "refs/remotes/origin/stable", "HEAD");
    project.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/stable");
  }
  await project.run();
  expect(project.git("branch", "--show-current")).toMatch(/^rauf\//);
});

test("a question from a detached, shallow clone is answered in another", async () => {
  const project = createProject({
    items: ITEMS,
    agent: 'echo > "$ID.txt"; [ $ID$N = 0021 ] && echo "RAUF_NEEDS_HUMAN:Which?" || echo RAUF_DONE',
  });
  const cloneOf = (source: string, name: string) => {
    const cwd = path.join(project.scratch, name);
    project.git("clone", "--quiet", "--depth=1", `file://${source}`, cwd);
    return { cwd, rauf: (...args: string[]) => project.start(args, { cwd }).finished };
  };
  const first = cloneOf(project.dir, "first");
  project.git("-C", first.cwd, "switch", "--quiet", "--detach");
  expect((await first.rauf("loop", "run", "--create-branch", "nightly")).code).toBe(3);
  const second = cloneOf(first.cwd, "second");
  expect((await second.rauf("status")).code).toBe(3);
  const answered = await second.rauf("resume", "--answer", "002", "This one");
  expect(answered).toMatchObject({ code: 0, stdout: expect.stringMatching(/parked/) });
  expect(project.spawns()).toEqual(["001", "002", "002"]);
});
