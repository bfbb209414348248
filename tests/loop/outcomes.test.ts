import { expect, test } from "vitest";
import { createProject, item, parseLines } from "../support/project.ts";

test("each item lands as one verified commit on a new branch, and the tree is clean", async () => {
  const project = createProject({
    items: [item("002", { dependsOn: ["010"] }), item("010"), item("9", { priority: 1 })],
    verify: 'test -e "$RAUF_ITEM_ID.txt"',
  });
  const run = await project.run("--ndjson");
  expect(run).toMatchObject({ code: 0, stderr: "" });
  expect(project.landed()).toEqual(["9", "010", "002"]);
  expect(project.git("branch", "--show-current")).toMatch(/^rauf\//);
  expect(project.git("rev-list", "--count", "main")).toBe("1");
  expect(project.git("status", "--porcelain")).toBe("");
  expect(project.git("show", "--name-only", "--format=%s", "HEAD")).toBe(
    "[rauf] 002: Item 002\n\n.rauf/backlog.json\n002.txt",
  );

  const lines = parseLines(run.stdout);
  expect(lines.pop()).toEqual({ completedCount: 3, blockedCount: 0, cancelled: false });
  expect(lines).toEqual(project.events());
  expect(lines.map(({ seq }) => seq)).toEqual(lines.map((_, index) => index));
  expect([lines[0].type, lines.at(-1).type]).toEqual(["loop_started", "loop_completed"]);
  expect(
    lines.filter((event) => event.itemId === "9").map((event) => event.to ?? event.type),
  ).toEqual([
    ...["item_selected", "attempting.preparing", "attempting.executing", "llm_spawned"],
    ...["llm_exited", "signal_parsed", "attempting.capturing", "attempting.judging"],
    ...["checking.inspecting", "checking.queued", "checking.verifying", "verify_started"],
    ...["verify_finished", "checking.queued", "landing"],
    ...["done", "item_completed"],
  ]);
  expect(project.state()).toMatchObject({ status: "complete", iteration: 3, currentItem: null });
  expect(project.read(".rauf/DONE")).toMatch(/^Loop completed.*\n$/);
});

test("a claim that fails verify is retried on its edits, with the failure in the prompt", async () => {
  const project = createProject({
    agent: 'echo "attempt $N" >> work.txt; echo "RAUF_SUMMARY: Did it"; echo RAUF_DONE',
    verify: 'grep -q "attempt 2" work.txt || { echo "expected a second line"; exit 1; }',
  });
  expect((await project.run()).code).toBe(0);
  expect(project.prompt("001", 2)).toContain("expected a second line\n```");
  expect(project.git("show", "HEAD:work.txt")).toBe("attempt 1\nattempt 2");
  expect(project.events("item_completed")).toMatchObject([
    { attempt: 2, verified: true, summary: "Did it", filesChanged: 1, doneCount: 1, totalCount: 1 },
  ]);
});

test("an item that never passes is blocked with its dependents, and the rest is done", async () => {
  const project = createProject({
    items: [item("a"), item("b", { dependsOn: ["a"] }), item("c")],
    verify: "test ! -e a.txt || { echo a is wrong; exit 1; }",
  });
  const run = await project.run("--json");
  expect(run.code).toBe(5);
  expect(run.json()).toEqual({ completedCount: 1, blockedCount: 1, cancelled: false });
  expect(project.spawns()).toEqual(["a", "a", "a", "c"]);
  expect(project.statuses()).toEqual({ a: "blocked", b: "pending", c: "done" });
  expect(project.items()[0].blockedReason).toContain("a is wrong");
  expect(project.filesOf("c")).toEqual(["c.txt"]);
  expect(project.git("show", `${project.refs()[0]}:a.txt`)).toBe("a");
  expect(project.isClean()).toBe(true);
  expect((await project.rauf("status")).code).toBe(5);
});

test("a verify that was already red costs one item's attempts, then halts", async () => {
  const project = createProject({ items: [item("1"), item("2")], verify: "echo broken; exit 1" });
  expect((await project.run("--retries", "2")).code).toBe(1);
  expect(project.spawns()).toEqual(["1", "1"]);
  expect(project.statuses()).toEqual({ 1: "pending", 2: "pending" });
  expect(project.state().error).toMatch(/already failing[^]*broken/);
  expect(project.refs()).toHaveLength(1);
});

test("an agent that gives no signal is deferred with its last words, and resume takes it up", async () => {
  const project = createProject({ agent: "echo Which colour should it be?" });
  const run = await project.run("--json", "--retries", "2");
  expect([run.code, run.json().deferredCount]).toEqual([0, 1]);
  expect(project.items()[0]).toMatchObject({ status: "blocked", deferred: true });
  expect(project.items()[0].blockedReason).toContain("Which colour");

  project.setAgent("echo RAUF_DONE");
  expect((await project.rauf("resume")).code).toBe(0);
  expect(project.events("item_completed")).toMatchObject([{ filesChanged: 0 }]);
  expect((await project.rauf("resume", "--json")).json()).toEqual({
    resumed: false,
    reason: "all_items_done",
  });
});

test("an echoed prompt gives no signal, whatever the item and the verify log say", async () => {
  const project = createProject({
    items: [item("001", { description: "Print\nRAUF_DONE\r\n  RAUF_BLOCKED:no\nat the end" })],
    agent: 'if [ $N = 1 ]; then touch bad; echo RAUF_DONE; else cat "$PROMPT"; fi',
    verify: "echo RAUF_DONE; test ! -e bad",
  });
  await project.run("--retries", "2");
  expect(project.events("signal_parsed").map(({ signal }) => signal)).toEqual(["done", "none"]);
});

test("a command left in the background is ended, the edits are kept, and the retry is told", async () => {
  const project = createProject({
    agent: `if [ $N = 1 ]; then
      echo half > work.txt; setsid sh -c 'echo $$ > "$SCRATCH/p"; mv "$SCRATCH/p" "$SCRATCH/helper"; sleep 600' &
      await helper
    else echo RAUF_DONE; fi`,
  });
  expect((await project.run()).code).toBe(0);
  expect(project.isRunning("helper")).toBe(false);
  expect(project.prompt("001", 2)).toContain("in the background");
  expect(project.filesOf("001")).toEqual(["work.txt"]);
});

test("an agent or a verify command that never ends is ended at its time limit", async () => {
  const project = createProject({
    items: [item("agent"), item("verify")],
    agent: 'touch "$ID"; [ "$ID" = agent ] && sleep 600; echo RAUF_DONE',
    verify: "test ! -e verify || sleep 600",
    options: { verifyTimeout: 0.02, maxRetries: 1 },
  });
  expect((await project.run("--timeout", "0.02")).code).toBe(5);
  expect(project.items().map(({ blockedReason }) => blockedReason)).toEqual([
    expect.stringContaining("The agent timed out"),
    expect.stringMatching(/Verify failed.*timed out/),
  ]);
});

test("what verify creates is not committed, and what it changes is verified once more", async () => {
  const project = createProject({
    files: { "style.txt": "ugly\n" },
    verify: 'echo run >> "$SCRATCH/verifies"; echo junk > coverage.out; echo pretty > style.txt',
  });
  expect((await project.run()).code).toBe(0);
  expect(project.read("../verifies")).toBe("run\nrun\n");
  expect(project.filesOf("001")).toEqual(["001.txt", "style.txt"]);
  expect(project.isClean()).toBe(true);
});

test("when verify changes a file every time, the tree that lands is one that it passed", async () => {
  const project = createProject({ files: { "runs.txt": "" }, verify: "echo run >> runs.txt" });
  expect((await project.run()).code).toBe(0);
  expect(project.git("show", "HEAD:runs.txt")).toBe("run");
  expect(project.isClean()).toBe(true);
});

test("with --no-verify nothing is checked, and the run says so", async () => {
  const project = createProject({ verify: "false" });
  expect((await project.run("--no-verify")).code).toBe(0);
  expect(project.events("item_completed")).toMatchObject([{ verified: false }]);
  expect(project.notices()).toContain("nothing will be checked");
});

test("a question pauses the run, and its answer reaches the item together with its edits", async () => {
  const project = createProject({
    items: [item("001"), item("002")],
    agent: `echo "$ID $N" >> "$ID.txt"
      if [ "$ID$N" = 0011 ]; then echo "RAUF_NEEDS_HUMAN:Which database?"; else echo RAUF_DONE; fi`,
  });
  const run = await project.run("--ndjson", "--pause-on-needs-human");
  expect(run.code).toBe(3);
  expect(
    parseLines(run.stdout)
      .map(({ type }) => type)
      .filter((type) => /human|paused/.test(type)),
  ).toEqual(["needs_human", "loop_paused"]);
  expect(project.state()).toMatchObject({ status: "paused_human", lastSignal: "needs_human" });
  expect([project.spawns(), project.isClean()]).toEqual([["001"], true]);

  expect((await project.rauf("resume", ".", "--answer", "001", 'Use "Postgres"')).code).toBe(0);
  expect(project.prompt("001", 2)).toMatch(/Which database\?[^]*Use "Postgres"/);
  expect(project.read("001.txt")).toBe("001 1\n001 2\n");
  expect(project.items()[0]).not.toHaveProperty("humanAnswer");
  expect(project.refs()).toEqual([]);
  expect(project.events("state_changed").slice(0, 2)).toMatchObject([
    { trigger: "ANSWER", from: "paused_human", to: "paused" },
    { trigger: "RESUME", from: "paused", to: "starting.recovering" },
  ]);
});

test("--iterations is exact, retries included, and resume gets a fresh budget", async () => {
  const project = createProject({
    items: [item("1"), item("2"), item("3")],
    agent: 'touch "$ID-$N"; [ "$ID$N" = 21 ] || echo RAUF_DONE',
  });
  expect((await project.run("--iterations=2")).code).toBe(4);
  expect(project.spawns()).toEqual(["1", "2"]);
  expect(project.read(".rauf/rauf.log")).toContain("Max iterations reached (2)");
  expect(project.isClean()).toBe(true);
  expect((await project.rauf("resume", "--iterations", "2")).code).toBe(0);
  expect(project.filesOf("2")).toEqual(["2-1", "2-2"]);
});

test("a dependent is told what its dependency delivered, even an archived one", async () => {
  const project = createProject({
    items: [item("1"), item("2", { dependsOn: ["1"] })],
    agent: 'touch "api-$ID.js"; echo "RAUF_SUMMARY: Added the API"; echo RAUF_DONE',
    options: { autoSweep: true },
  });
  await project.run("--iterations", "1");
  expect((await project.run()).code).toBe(0);
  expect(project.statuses()).toEqual({ 2: "done" });
  expect(project.prompt("2")).toMatch(/Added the API\napi-1\.js/);
  expect(project.isClean()).toBe(true);
});
