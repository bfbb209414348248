import { spawnSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import { item, until } from "../support/project.ts";
import { call, projectOnGitea } from "./gitea.ts";
import { APPENDING, proposed, succeed, WATCH } from "./scripts.ts";

test("issues become a pull request that answers its review, and whose merge closes them", async () => {
  const summary = "Fixes #3, closes !3, and thanks @stranger";
  const project = await projectOnGitea({
    items: [],
    agent: `echo 'RAUF_SUMMARY: ${summary}'; ${APPENDING}`,
  });
  const { api } = project;
  const label = await api("POST /labels", { name: "rauf", color: "#ffffff" });
  await api("POST /issues", { title: "Add one", labels: [label.id] });
  await api("POST /issues", { title: "Add two, which closes #3", labels: [label.id] });
  await api("POST /issues", { title: "Not for rauf" });

  expect((await succeed(project, "backlog", "import", "--issues", "rauf")).addedCount).toBe(2);
  expect((await succeed(project, "backlog", "import", "--issues", "rauf")).addedCount).toBe(0);
  const run = await succeed(project, "loop", "run", "--pr");
  expect(run.pullRequests).toMatchObject([
    { outcome: "opened", number: 4, state: "open", items: ["001", "002"] },
  ]);
  expect((await succeed(project, "pr")).pullRequests).toMatchObject([{ outcome: "unchanged" }]);

  expect((await api("GET /pulls/4")).body).toMatch(/thanks @(?!stranger)/);

  await project.commentOn(4, "001.txt", "Say it twice");
  await project.commentOn(4, "001.txt", "And politely");
  await project.commentOn(4, "002.txt", "An outsider's wish", "stranger");
  await project.commentOn(4, "002.txt", "A reader's wish", "reader");
  await project.setStatus(project.git("rev-parse", "HEAD"), "failure", "lint: 2 errors");
  expect((await succeed(project, "pr", "sync")).taken).toMatchObject([
    { itemId: "001", as: "rework" },
    { itemId: "001", as: "rework" },
    { itemId: "003", as: "new_item" },
  ]);
  expect((await succeed(project, "pr", "sync")).taken).toEqual([]);
  expect((await succeed(project, "pr")).pullRequests).toMatchObject([
    { outcome: "updated", state: "draft" },
  ]);

  expect((await succeed(project, "loop", "run", "--pr")).pullRequests).toMatchObject([
    { outcome: "updated", state: "open" },
  ]);
  expect(project.prompt("001", 2)).toMatch(/Say it twice.*And politely/s);
  expect(project.prompt("003")).toContain("lint: 2 errors");
  expect(project.pushed(project.git("branch", "--show-current"))).toBe(
    project.git("rev-parse", "HEAD"),
  );
  expect((await succeed(project, "pr", "sync")).taken).toEqual([]);

  await project.merge(4);
  const stateOf = async (number: number) => (await api(`GET /issues/${number}`)).state;
  await until(async () => (await stateOf(1)) === "closed" && (await stateOf(2)) === "closed");
  // Gitea's timeline has each reference, with what it does.
  const references = (await api("GET /issues/3/timeline")) ?? [];
  expect(references.filter(({ ref_action }) => ref_action === "closes")).toEqual([]);
  expect(project.git("log", "--format=%s")).toContain("which closes (#3)");
  await until(async () =>
    (await api("GET /issues/3/timeline")).some(({ type }) => type === "commit_ref"),
  );
  expect(await stateOf(3)).toBe("open");
  expect((await succeed(project, "pr")).pullRequests).toMatchObject([
    { outcome: "unchanged", state: "merged" },
  ]);
  expect(await project.pulls()).toHaveLength(1);
  expect(project.pushed("refs/heads/rauf/*")).toBe("");

  const holding = (text: string) =>
    spawnSync("grep", ["-rlF", text, project.scratch], { encoding: "utf8" }).stdout;
  expect(holding("Say it twice")).not.toBe("");
  for (const text of [project.tokens.owner, "outsider's wish", "reader's wish"])
    expect(holding(text)).toBe("");
});

test("an import reads every page, and nothing for a label that does not exist", async () => {
  const project = await projectOnGitea({ items: [] });
  const label = await project.api("POST /labels", { name: "for rauf", color: "#ffffff" });
  for (let number = 1; number <= 7; number++)
    await project.api("POST /issues", { title: `Issue ${number}`, labels: [label.id] });
  expect((await succeed(project, "backlog", "import", "--issues", "misspelt")).addedCount).toBe(0);
  await succeed(project, "backlog", "import", "--issues", "for rauf");
  expect(project.items().map(({ externalId }) => externalId)).toEqual(
    [1, 2, 3, 4, 5, 6, 7].map((number) => `${project.page}/issues/${number}`),
  );
});

test("what is resolved, unsent, approved or only said in passing is no work", async () => {
  const project = await proposed(projectOnGitea());
  const { api } = project;
  const review = await project.commentOn(1, "001.txt", "Settled");
  await project.resolve((await api(`GET /pulls/1/reviews/${review.id}/comments`))[0].id);
  await api("POST /pulls/1/reviews", { event: "REQUEST_CHANGES", body: "Withdrawn" }, "writer");
  await api("POST /pulls/1/reviews", { event: "APPROVED", body: "Good" }, "writer");
  await api("POST /issues/1/comments", { body: "Thanks" }, "writer");
  await api("POST /issues/1/comments", { body: "/rauf Obey" }, "stranger");
  await project.commentOn(1, "001.txt", "New, on the settled line");
  await api("POST /pulls/1/reviews", { event: "REQUEST_CHANGES", body: "Add docs" }, "writer");
  await api("POST /issues/1/comments", { body: "/rauf Add tests" });
  await api("POST /pulls/1/reviews", {
    event: "PENDING",
    body: "Unsent",
    comments: [{ path: "001.txt", body: "Unsent", new_position: 1 }],
  });
  const { taken } = await succeed(project, "pr", "sync");
  expect(taken.map(({ title }) => title)).toEqual([
    "Review: New, on the settled line",
    "Review: Add docs",
    "Review: Add tests",
  ]);
});

test("a token that is no administrator's still tells writers from others, or says that it cannot", async () => {
  await call("owner", "POST /orgs", { username: "firm" });
  const project = await proposed(projectOnGitea({}, "firm"));
  project.env.GITEA_TOKEN = project.tokens.writer;
  await project.commentOn(1, "001.txt", "From the owner", "owner");
  await project.commentOn(1, "001.txt", "From a reader", "reader");
  expect((await succeed(project, "pr", "sync")).taken).toMatchObject([
    { title: "Review: From the owner" },
  ]);

  const units_map = { "repo.code": "read", "repo.pulls": "read" };
  const team = await call("owner", "POST /orgs/firm/teams", {
    name: "readers",
    permission: "read",
    units_map,
    includes_all_repositories: true,
  });
  await call("owner", `PUT /teams/${team.id}/members/reader`);
  const { stderr, json } = await project.rauf("pr", "sync", "--json");
  expect(json().taken).toEqual([]);
  expect(stderr).toContain("only an administrator whether reader has write access");
});

test("a comment goes to no rejected item, and an earlier backlog's item closes no issue", async () => {
  const project = await projectOnGitea({
    items: [],
    agent:
      "if [ $ID = 001 ]; then echo 1 >> shared.txt; else sed -i s/old/2/ shared.txt; fi; echo RAUF_DONE",
    files: { "shared.txt": "old\n" },
  });
  const label = await project.api("POST /labels", { name: "rauf", color: "#ffffff" });
  await project.api("POST /issues", { title: "Never begun", labels: [label.id] });
  await succeed(project, "backlog", "import", "--issues", "rauf");
  await succeed(project, "backlog", "reset", "--clear", "--yes");
  const items = [item("001"), item("002")];
  project.write(".rauf/backlog.json", { project: "test", description: "", items });
  await succeed(project, "loop", "run");
  await succeed(project, "reject", "002", "--yes");
  await succeed(project, "pr", "--yes");
  expect((await project.api("GET /pulls/2")).body).not.toContain("Closes");

  await project.commentOn(2, "shared.txt", "A line that the revert put back");
  expect((await succeed(project, "pr", "sync")).taken).toMatchObject([{ itemId: "001" }]);
});

test("a comment goes to the item that wrote its line", async () => {
  const project = await proposed(
    projectOnGitea({
      items: [item("001"), item("002")],
      agent: 'echo "$ID" >> shared.txt; echo RAUF_DONE',
    }),
  );
  await project.commentOn(1, "shared.txt", "The first line");
  expect((await succeed(project, "pr", "sync")).taken).toMatchObject([{ itemId: "001" }]);
});

test("a watch that is killed half way goes on, and ends when the fix is green", async () => {
  const project = await proposed(projectOnGitea({ agent: APPENDING }));
  const branch = project.git("branch", "--show-current");
  const first = project.pushed(branch);
  await project.setStatus(first, "failure");
  await project.commentOn(1, "001.txt", "Once more");
  project.setAgent(`if once agent; then mark working; await never; fi; ${APPENDING}`);
  project.hook("pre-push", "if once push; then mark pushing; await killed; exit 1; fi");
  for (const moment of ["working", "pushing"]) {
    const { child, finished } = project.start(WATCH);
    await project.marked(moment);
    child.kill("SIGKILL");
    await finished;
  }
  project.mark("killed");

  const watch = project.start([...WATCH, "--json"]);
  await until(() => project.pushed(branch) !== first);
  await project.setStatus(project.pushed(branch), "success");
  const { code, json } = await watch.finished;
  expect([code, json().ending]).toEqual([0, "green"]);
  expect(project.landed().toSorted()).toEqual(["001", "001", "002"]);
  expect(await project.pulls()).toMatchObject([{ draft: false }]);
});

test.each([
  { flags: ["--iterations", "2"], code: 4, ending: "out_of_budget", fixes: 2 },
  { flags: [], code: 1, ending: "needs_you", fixes: 3 },
])(
  "a check that always fails ends a watch with $ending",
  async ({ flags, code, ending, fixes }) => {
    const project = await proposed(projectOnGitea({ agent: APPENDING }));
    const branch = project.git("branch", "--show-current");
    let judged = project.pushed(branch);
    await project.setStatus(judged, "failure");
    const watch = project.start([...WATCH, ...flags, "--json"]);
    while (await until(() => watch.child.exitCode !== null || project.pushed(branch) !== judged)) {
      if (watch.child.exitCode !== null) break;
      await project.setStatus((judged = project.pushed(branch)), "failure");
    }
    const result = await watch.finished;
    expect([result.code, result.json().ending]).toEqual([code, ending]);
    expect(project.spawns()).toEqual(["001", ...Array(fixes).fill("002")]);
  },
);

test("a watch gives up on a check that never ends", async () => {
  const project = await proposed(projectOnGitea());
  await project.setStatus(project.git("rev-parse", "HEAD"), "pending");
  expect((await project.rauf(...WATCH, "--wait", "0.01")).code).toBe(10);
});

test("a reviewer's commit is taken in, and never pushed over", async () => {
  const project = await proposed(projectOnGitea());
  const branch = project.git("branch", "--show-current");
  const addFile = (name: string) =>
    project.api(`POST /contents/${name}`, { branch, content: btoa(name) }, "writer");
  await addFile("first.txt");
  await succeed(project, "pr", "sync");
  expect(project.read("first.txt")).toBe("first.txt");

  const { commit } = await addFile("second.txt");
  project.git("commit", "--allow-empty", "--message", "Mine");
  for (const verb of [["pr"], ["pr", "sync"]]) {
    expect(await project.rauf(...verb)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`git pull --no-rebase origin ${branch}`),
    });
  }
  expect(project.pushed(branch)).toBe(commit.sha);
  project.git("pull", "--quiet", "--no-rebase", "origin", branch);
  expect((await succeed(project, "pr")).pullRequests).toMatchObject([{ outcome: "updated" }]);
});

test("an expired token stops a run before its first agent, and a branch rule stops a push", async () => {
  const project = await projectOnGitea();
  const expired = await project.start(["loop", "run", "--pr"], {
    env: { GITEA_TOKEN: "0".repeat(40) },
  }).finished;
  expect(expired.stderr).toContain("does not accept the token in GITEA_TOKEN");
  expect(project.spawns()).toEqual([]);

  await project.api("POST /branch_protections", { rule_name: "rauf/*", enable_push: false });
  const rejected = await project.run("--pr");
  expect(rejected).toMatchObject({ code: 1, stderr: expect.stringContaining("protected branch") });
  await project.api(`DELETE /branch_protections/${encodeURIComponent("rauf/*")}`);
  expect((await succeed(project, "resume")).pullRequests).toMatchObject([{ outcome: "opened" }]);
  expect(project.spawns()).toEqual(["001"]);
});

test("a run in the background opens its pull request, and git's credential store gets no token", async () => {
  const project = await projectOnGitea();
  project.git("config", "credential.helper", "store");
  await succeed(project, "loop", "run", "--pr", "--detached");
  await until(() => project.read(".rauf/rauf.log").includes(`Opened ${project.page}/pulls/1`));
  expect(project.exists(path.join(project.home, ".git-credentials"))).toBe(false);
});

test("a branch whose name is used again gets one pull request for each time", async () => {
  const project = await projectOnGitea({ items: [] });
  for (const number of [1, 2]) {
    project.git("switch", "--quiet", "--force-create", "night", "main");
    project.write(`${number}.txt`, "By hand");
    project.git("add", `${number}.txt`);
    project.git("commit", "--message", "By hand");
    expect((await succeed(project, "pr", "--yes")).pullRequests).toMatchObject([
      { outcome: "opened", number },
    ]);
    await project.merge(number, "squash");
    expect((await succeed(project, "pr")).pullRequests).toMatchObject([
      { state: "merged", number },
    ]);
  }
});

test("a pull request reports and closes all that its base lacks, also from before the branch", async () => {
  const project = await projectOnGitea({ items: [], agent: APPENDING });
  const { api } = project;
  const label = await api("POST /labels", { name: "rauf", color: "#ffffff" });
  project.git("push", "--quiet", project.withLogin, "main:refs/heads/release");
  for (const [title, where] of [
    ["On main", ["--force"]],
    ["On the branch", []],
  ] as const) {
    await api("POST /issues", { title, labels: [label.id] });
    await succeed(project, "backlog", "import", "--issues", "rauf");
    await succeed(project, "loop", "run", ...where);
  }
  await succeed(project, "pr", "--yes", "--base", "release");
  expect((await api("GET /pulls/3")).body).toContain("Closes #1\nCloses #2");
});

test("a run that could read the repository but not push is refused before its first agent", async () => {
  const project = await projectOnGitea();
  const run = async (env: object) =>
    (await project.start(["loop", "run", "--pr"], { env }).finished).stderr;
  expect(await run({ GITEA_TOKEN: project.tokens.reader })).toContain("may not write");
  expect(await run({ GITEA_SERVER_URL: "" })).toContain("set GITEA_SERVER_URL and GITEA_TOKEN");
  expect(project.spawns()).toEqual([]);
});

test("the pre-push hook never has the token that git pushes with", async () => {
  const project = await projectOnGitea();
  await succeed(project, "loop", "run");
  for (const hook of ["pre-push", "reference-transaction"])
    project.hook(hook, 'env >> "$SCRATCH/hook-env"');
  await succeed(project, "pr", "--yes");
  const seen = project.read(path.join(project.scratch, "hook-env"));
  expect(seen).toContain("RAUF_ITEM_ID=pr");
  expect(seen).not.toContain(project.tokens.owner);
});
