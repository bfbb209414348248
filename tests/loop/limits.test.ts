import { expect, test } from "vitest";
import { createProject, item, until } from "../support/project.ts";
import { createClaudeProject } from "../support/scripted-claude.ts";

const asleep = (project, times = 1) => until(() => project.events("sleep_start").length >= times);

test("a limit mid-edit costs nothing, and after the sleep the item continues on its edits", async () => {
  const project = createClaudeProject(
    'echo "$N" >> work.txt; [ $N = 1 ] && limit five_hour 2; say RAUF_DONE',
  );
  expect((await project.run("--iterations", "1", "--retries", "1")).code).toBe(0);
  expect(project.read("work.txt")).toBe("1\n2\n");
  expect(
    project
      .events()
      .map(({ type }) => type)
      .filter((type) => /usage|sleep/.test(type)),
  ).toEqual([...["usage_limit_hit", "sleep_start", "sleep_end", "usage_limit_cleared"]]);
  expect(project.events("item_completed")).toMatchObject([{ attempt: 1, inputTokens: 20 }]);
});

test("a sleep keeps its wake time through a crash, and ends at once on RESUME or CANCEL", async () => {
  const project = createClaudeProject("touch work; limit five_hour 3600");
  const first = project.start(["loop", "run"]);
  await asleep(project);
  const { sleepUntil } = project.state();
  await until(project.isClean);
  expect((await project.rauf("status")).code).toBe(4);
  first.child.kill("SIGKILL");
  await first.finished;

  const second = project.start(["resume", "--iterations", "9"]);
  await asleep(project, 2);
  expect([project.state().sleepUntil, project.spawns()]).toEqual([sleepUntil, ["001"]]);
  expect((await project.rauf("resume", "--max-cost", "5")).stderr).toContain(
    "cannot take other flags",
  );
  expect((await project.rauf("resume", "--iterations", "9")).code).toBe(0);
  await asleep(project, 3);
  expect(project.spawns()).toHaveLength(2);
  await project.rauf("loop", "stop");
  expect([(await second.finished).code, project.state().status]).toEqual([0, "paused"]);
});

test("an item for another agent that is added during a sleep does not wait for its end", async () => {
  const project = createClaudeProject("[ $ID = 001 ] && limit five_hour 3600; echo RAUF_DONE");
  await project.rauf("config", "set", "providers.generic-cli", '{"binary": "agent"}');
  project.start(["loop", "run"]);
  await asleep(project);
  await project.rauf("backlog", "add", ".", "--title", "Other", "--agent", "generic-cli");
  await asleep(project, 2);
  expect(project.landed()).toEqual(["002"]);
});

test.for([
  ["seven_day", [], "weekly_limit"],
  ["five_hour", ["--no-sleep"], "paused_usage_limit"],
] as const)("a %s limit %j halts in %s", async ([window, flags, status]) => {
  const project = createClaudeProject(`limit ${window} 7200`);
  expect((await project.run(...flags)).code).toBe(4);
  expect(project.state()).toMatchObject({ status, iteration: 0, sleepUntil: expect.any(String) });
  expect(project.statuses()).toEqual({ "001": "pending" });
});

test("a login that expires halts the run, says to log in, and charges no item", async () => {
  const project = createClaudeProject(
    '[ $ID = 1 ] && say RAUF_DONE; fail "Not logged in · Please run /login"',
    {
      items: [item("1"), item("2"), item("3")],
    },
  );
  const run = await project.run();
  expect([run.code, project.spawns()]).toEqual([1, ["1", "2"]]);
  expect(run.stdout + run.stderr).toContain("claude auth login");
  expect(project.statuses()).toEqual({ 1: "done", 2: "pending", 3: "pending" });
  expect(project.state().iteration).toBe(1);
});

test("an agent that fails without doing work trips the breaker on the third try", async () => {
  const project = createProject({
    items: [item("1"), item("2")],
    agent: "echo 'segfault in libfoo' >&2; exit 3",
  });
  expect((await project.run("--retries", "1")).code).toBe(1);
  expect(project.spawns()).toEqual(["1", "1", "probe", "1", "probe"]);
  expect(project.events().at(-1).error).toMatch(/^Circuit breaker: .*segfault in libfoo/);
  expect([project.statuses(), project.state().iteration]).toEqual([
    { 1: "pending", 2: "pending" },
    0,
  ]);
});

test("the report counts what a probe cost, as status does", async () => {
  const project = createClaudeProject(
    'COST=0.25; [ $ID = probe ] || [ $N = 3 ] || fail "Something odd"; say RAUF_DONE',
    { options: { backoffSeconds: 0.05 } },
  );
  await project.run("--retries", "3");
  const { status, totals } = (await project.rauf("report", "--json")).json();
  expect(project.events("probe_finished")).toMatchObject([{ costUsd: 0.25 }]);
  expect(totals.costUsd).toBe(status.costUsd);
});

test("a limit during the review leaves the review pending", async () => {
  const project = createClaudeProject(
    '[ "$ID$N" = review1 ] && limit seven_day 90000; say RAUF_DONE',
  );
  expect((await project.run("--review")).code).toBe(4);
  expect(project.state()).toMatchObject({ status: "weekly_limit", reviewPending: true });
  expect((await project.rauf("resume")).code).toBe(0);
  expect(project.spawns()).toEqual(["001", "review", "review"]);
});

test("--max-cost starts no attempt once it is spent", async () => {
  const project = createClaudeProject("COST=0.6; say RAUF_DONE", {
    items: [item("1"), item("2"), item("3")],
  });
  expect((await project.run("--max-cost", "1")).code).toBe(4);
  expect(project.events("item_completed")).toMatchObject([{ costUsd: 0.6 }, { costUsd: 0.6 }]);
  expect((await project.rauf("status", "--json")).json()).toMatchObject({
    loopState: "LIMIT_REACHED",
    costUsd: 1.2,
  });
});

test("what a stopped agent has spent counts for its run and for its item", async () => {
  const project = createClaudeProject(`COST=0.25
    [ "$N" = 1 ] && { result false "Nearly"; mark working; await never; }; say RAUF_DONE`);
  const run = project.start(["loop", "run"]);
  await project.marked("working");
  run.child.kill("SIGTERM");
  await run.finished;
  expect((await project.rauf("status", "--json")).json()).toMatchObject({ costUsd: 0.25 });
  await project.rauf("resume");
  expect(project.events("item_completed")).toMatchObject([{ costUsd: 0.5 }]);
});

test.for([
  [[], "complete"],
  [["--max-usage", "80"], "paused_usage_limit"],
] as const)("a nearly used window stops the run only if asked: %j", async ([flags, status]) => {
  const project = createClaudeProject("window allowed_warning five_hour 3600 0.85; say RAUF_DONE", {
    items: [item("1"), item("2")],
  });
  await project.run("--no-sleep", ...flags);
  expect([project.state().status, project.statuses()[1]]).toEqual([status, "done"]);
});

test("the fallback carries on without the model, until the first agent's limit has reset", async () => {
  const project = createClaudeProject(
    `if [ -z "$FALLBACK" ]; then [ "$ID$N" = 11 ] && limit five_hour 3; say RAUF_DONE; fi
    await reset; echo RAUF_DONE`,
    { items: [item("1"), item("2", { model: "haiku" })] },
  );
  project.write("../home/.rauf/config.json", {
    providers: { "generic-cli": { binary: "agent", env: { FALLBACK: "1" } } },
  });
  const run = project.start(["loop", "run", "--fallback-agent", "generic-cli", "--model", "opus"]);
  const [{ resetsAt }] = await until(
    () => project.events("usage_limit_hit").length > 0 && project.events("usage_limit_hit"),
  );
  await until(() => Date.now() > Date.parse(resetsAt));
  project.mark("reset");
  expect((await run.finished).code).toBe(0);
  expect(project.events("llm_spawned").map(({ provider, model }) => [provider, model])).toEqual([
    ["claude-cli", "opus"],
    ["generic-cli", undefined],
    ["claude-cli", "haiku"],
  ]);
  expect(project.events("sleep_start")).toEqual([]);
});

test("a rejected model halts with one message that names --no-model, which then helps", async () => {
  const project = createClaudeProject(
    `tail -1 "$SCRATCH/args" | grep -q nonesuch && fail "There's an issue with the selected model (nonesuch). It may not exist."; say RAUF_DONE`,
    { items: [item("1", { model: "nonesuch" })] },
  );
  expect((await project.run()).code).toBe(1);
  expect([project.spawns().length, project.state().error]).toEqual([
    1,
    expect.stringContaining("--no-model"),
  ]);
  expect((await project.rauf("resume", "--no-model")).code).toBe(0);
});

test("a test's 401 on stderr is a failed attempt, if the agent has edited files and can be reached", async () => {
  const project = createProject({
    agent:
      'echo $N > work; [ $ID$N = 0011 ] && { echo "401 Unauthorized" >&2; exit 1; }; echo RAUF_DONE',
  });
  expect((await project.run()).code).toBe(0);
  expect(project.events("item_completed")).toMatchObject([{ attempt: 2 }]);
});

test("a limit on stderr after edits is not charged, if a probe meets it too", async () => {
  const project = createProject({
    agent: '[ $ID = probe ] || echo half > work; echo "Usage limit reached" >&2; exit 1',
    options: { backoffSeconds: 600 },
  });
  expect((await project.run("--no-sleep", "--retries", "1")).code).toBe(4);
  expect([project.statuses(), project.state().iteration]).toEqual([{ "001": "pending" }, 0]);
  expect(project.events("item_parked")).toMatchObject([{ files: "work" }]);
});
