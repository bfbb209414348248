import { expect, test } from "vitest";
import { item } from "../support/project.ts";
import { departuresFromDescription } from "./github-description.ts";
import { projectOnGithub } from "./github.ts";
import { APPENDING, proposed, succeed } from "./scripts.ts";

const commentOn = (project, number: number, body: string, user = "writer") =>
  project.api(
    `POST /pulls/${number}/comments`,
    { body, path: "001.txt", line: 1, commit_id: project.git("rev-parse", "HEAD") },
    user,
  );

test("issues become a pull request that answers its review and its checks", async () => {
  const project = await projectOnGithub({ items: [], agent: APPENDING });
  const { api } = project;
  await api("POST /issues", { title: "Add one", labels: ["rauf"] });
  await api("POST /issues", { title: "Add two", labels: ["rauf"] });
  await succeed(project, "backlog", "import", "--issues", "rauf");
  expect((await succeed(project, "loop", "run", "--pr")).pullRequests).toMatchObject([
    { outcome: "opened", number: 3 },
  ]);
  expect((await succeed(project, "pr")).pullRequests).toMatchObject([{ outcome: "unchanged" }]);
  expect((await api("GET /pulls/3")).body).toContain("Closes #1\nCloses #2");
  await api("POST /issues/3/labels", { labels: ["rauf"] });
  expect((await succeed(project, "backlog", "import", "--issues", "rauf")).addedCount).toBe(0);

  await commentOn(project, 3, "Say it twice");
  await commentOn(project, 3, "An outsider's wish", "stranger");
  await commentOn(project, 3, "A reader's wish", "reader");
  await project.addCheck({
    name: "lint",
    conclusion: "failure",
    output: { title: "Lint", summary: "2 errors" },
  });
  await project.addCheck({ name: "deploy", conclusion: "cancelled" });
  const { stderr, json } = await project.rauf("pr", "sync", "--json");
  expect(json().taken).toMatchObject([
    { itemId: "001", as: "rework" },
    { itemId: "003", as: "new_item" },
  ]);
  expect(stderr).toContain("no GraphQL API");
  expect((await succeed(project, "pr", "sync")).taken).toEqual([]);
  expect((await project.rauf("pr")).stderr).toContain("as a draft. Do that on its page");

  await succeed(project, "loop", "run", "--pr");
  expect(project.prompt("003")).toContain("2 errors");
  expect(project.remoteRefs()).toContain(project.git("rev-parse", "HEAD"));
  expect(project.read("../env-001")).not.toContain("made-up-token");
  expect(await project.pulls()).toHaveLength(1);
});

test("GraphQL says which threads are resolved, and switches the draft", async () => {
  const project = await proposed(projectOnGithub());
  const settled = await commentOn(project, 1, "Settled");
  await project.api("POST /pulls/1/comments", {
    body: "A reply",
    in_reply_to: settled.id,
    in_reply_to_id: settled.id,
  });
  const open = await commentOn(project, 1, "Open");
  project.intercept(({ url, body }) => {
    if (url.pathname !== "/graphql") return undefined;
    const isFirst = !body.variables.after;
    const comments = { nodes: [{ fullDatabaseId: String((isFirst ? open : settled).id) }] };
    const reviewThreads = {
      pageInfo: { hasNextPage: isFirst, endCursor: "next" },
      nodes: [{ isResolved: !isFirst, comments }],
    };
    return { body: { data: { node: { reviewThreads } } } };
  });
  expect((await succeed(project, "pr", "sync")).taken).toMatchObject([{ title: "Review: Open" }]);
  expect((await succeed(project, "pr")).pullRequests).toMatchObject([{ state: "draft" }]);
  expect(project.requests.at(-1)!.body.query).toContain("convertPullRequestToDraft");
});

test("failed checks share one item, which gets an Actions log up to its error", async () => {
  const project = await proposed(projectOnGithub());
  const [noise, time] = ["noise\n".repeat(50_000), "2027-01-01T00:00:00.0000000Z"];
  const run = {
    id: 7,
    name: "test",
    conclusion: "failure",
    app: { slug: "github-actions" },
    output: {},
  };
  const answers = {
    "check-runs": { check_runs: [run] },
    annotations: [{ path: "a.js", start_line: 3, message: "Unused" }],
    logs: `${noise}${time} expected 1 to be 2\n${time} ##[error]Exit code 1\n${noise}`,
    statuses: [
      { id: 2, context: "old-ci", state: "error", description: "Broke" },
      { id: 1, context: "old-ci", state: "pending" },
    ],
  };
  project.intercept(({ url }) => {
    const body = answers[url.pathname.split("/").at(-1)!];
    return body && { body };
  });
  expect((await succeed(project, "pr", "sync")).taken).toMatchObject([
    { itemId: "002" },
    { itemId: "002" },
  ]);
  await succeed(project, "loop", "run");
  expect(project.prompt("002")).toMatch(
    /a\.js:3: Unused.*expected 1 to be 2\n##\[error]Exit code 1\n`/s,
  );
  expect(project.prompt("002")).toContain("Broke");
});

test("a kill after the forge has opened the pull request opens no second one", async () => {
  const project = await projectOnGithub();
  await succeed(project, "loop", "run");
  const { child, finished } = project.start(["pr", "--yes"]);
  project.intercept(async ({ method }, forward) => {
    if (method !== "POST") return undefined;
    const answer = await forward();
    child.kill("SIGKILL");
    await finished;
    return answer;
  });
  expect((await finished).code).toBe(null);
  expect((await succeed(project, "pr")).pullRequests).toMatchObject([{ outcome: "unchanged" }]);
  expect(await project.pulls()).toHaveLength(1);
});

test("a short rate limit is waited out, and a long one or an expired token is explained", async () => {
  const project = await projectOnGithub();
  await succeed(project, "loop", "run");
  const refusals: any[] = [];
  project.intercept(() => refusals.shift());
  const limit = (headers: object) => ({
    status: 403,
    headers,
    body: { message: "API rate limit exceeded" },
  });

  refusals.push(
    limit({
      "x-ratelimit-remaining": "0",
      "x-ratelimit-reset": Math.floor(Date.now() / 1000) + 1800,
    }),
  );
  expect((await project.rauf("pr", "--yes")).stderr).toMatch(
    /limits the rate of requests. Run the command again in (29|30) min/,
  );
  refusals.push({ status: 401, body: { message: "Bad credentials" } });
  expect((await project.rauf("pr", "--yes")).stderr).toContain(
    "does not accept the token in GITHUB_TOKEN",
  );
  expect(project.remoteRefs()).not.toContain("rauf/");

  refusals.push(limit({ "retry-after": "1" }), { status: 502, body: "" });
  expect((await succeed(project, "pr", "--yes")).pullRequests).toMatchObject([
    { outcome: "opened" },
  ]);

  refusals.push(...Array(4).fill({ status: 503, body: "" }));
  expect((await succeed(project, "pr", "sync", "--watch", "--interval", "0.1")).ending).toBe(
    "green",
  );
});

test("a report over the size limit is cut, and a repository without drafts gets none", async () => {
  const waiting = Array.from({ length: 600 }, (_, index) =>
    item(`w${index}`, { title: "Wait ".repeat(25), status: "blocked", blockedReason: "Later" }),
  );
  const project = await projectOnGithub({ items: [item("001"), ...waiting] });
  project.intercept(({ body }) => {
    if (body?.draft)
      return {
        status: 422,
        body: { message: "Draft pull requests are not supported in this repository." },
      };
    return body?.body?.length > 65_536
      ? { status: 422, body: { message: "Body is too long" } }
      : undefined;
  });
  expect((await project.run("--pr")).stderr).toContain("cannot have drafts");
  expect(await project.pulls()).toMatchObject([{ body: expect.stringContaining("is cut here") }]);
});

test("an import reads every page", async () => {
  const project = await projectOnGithub({ items: [] });
  for (let number = 1; number <= 101; number++)
    await project.api("POST /issues", { title: `Issue ${number}`, labels: ["rauf"] });
  expect((await succeed(project, "backlog", "import", "--issues", "rauf")).addedCount).toBe(101);
});

test.each([
  ["GET", "/repos/o/r/pulls?limit=50", undefined],
  ["GET", "/repos/o/r/pulls/1/threads", undefined],
  ["POST", "/repos/o/r/pulls", { title: "No head" }],
  ["PATCH", "/repos/o/r/pulls/1", { draft: false }],
  ["POST", "/graphql", { query: "{ noSuchField }" }],
])("the description refuses %s %s", (method, route, body) => {
  expect(
    departuresFromDescription({ method, url: new URL(route, "http://127.0.0.1"), body }),
  ).toHaveLength(1);
});
