import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { openLoop } from "../../services/index.ts";
import { createProject, item, RAUF, until } from "../support/project.ts";

function waitingProject() {
  return createProject({
    items: [item("1"), item("2")],
    agent: 'echo "$N" >> "$ID.txt"; mark working; await go; echo RAUF_DONE',
  });
}

const cancelled = (project) =>
  until(() => project.events().some(({ trigger }) => trigger === "CANCEL"));

test.for([
  ["loop stop", (project) => project.rauf("loop", "stop")],
  ["the CANCEL file", (project) => project.write(".rauf/CANCEL", "")],
] as const)("%s lets the running item finish", async ([, stop]) => {
  const project = waitingProject();
  const run = project.start(["loop", "run", "--json"]);
  await project.marked("working");
  await stop(project);
  await cancelled(project);
  project.mark("go");
  const { code, json } = await run.finished;
  expect([code, json()]).toEqual([0, { completedCount: 1, blockedCount: 0, cancelled: true }]);
  expect([project.state().status, project.statuses()]).toEqual([
    "paused",
    { 1: "done", 2: "pending" },
  ]);
});

test.for([
  ["loop stop --now", (project) => project.rauf("loop", "stop", "--now")],
  ["SIGTERM", (_, run) => run.child.kill("SIGTERM")],
  ["SIGHUP", (_, run) => run.child.kill("SIGHUP")],
] as const)("%s ends the agent and parks its edits", async ([, stop]) => {
  const project = waitingProject();
  const run = project.start(["loop", "run"]);
  await project.marked("working");
  await stop(project, run);
  expect((await run.finished).code).toBe(0);
  expect([project.isRunning("working"), project.isClean()]).toEqual([false, true]);
  expect(project.state()).toMatchObject({ status: "paused", iteration: 0 });
  expect(project.statuses()).toEqual({ 1: "pending", 2: "pending" });
  expect(project.git("show", `${project.refs()[0]}:1.txt`)).toBe("1");
});

test("a loop that is stopping keeps an answer, and does not say that it will act on it", async () => {
  const project = createProject({
    items: [item("1"), item("2")],
    agent:
      '[ $ID = 1 ] && echo "RAUF_NEEDS_HUMAN:Why?" || { mark working; await go; echo RAUF_DONE; }',
  });
  const run = project.run();
  await project.marked("working");
  const loop = openLoop(project.dir);
  expect(await loop.send({ type: "CANCEL", now: false })).toEqual({ live: true });
  expect(await loop.send({ type: "ANSWER", itemId: "1", text: "So" })).toEqual({ live: false });
  project.mark("go");
  await run;
  expect(project.items()[0]).toMatchObject({ status: "pending", humanAnswer: "So" });
});

test("a run that halts does not end the program that holds it", async () => {
  const project = createProject({
    agent: 'cd "$SCRATCH/project/.rauf"; until mkdir -p state.json/x; do rm state.json; done',
  });
  const program = `const loop = require(process.argv[1]).openLoop(".");
    loop.run().then(async ({ finished }) => {
      for await (const event of loop.events());
      await finished.catch((error) => console.log(error.code));
    });`;
  const library = path.join(RAUF, "../index.js");
  const options = { cwd: project.dir, env: project.env, extendEnv: false };
  const { stdout } = await execa(process.execPath, ["-e", program, library], options);
  expect(stdout).toBe("RUN_HALTED");
});

test("an answer reaches a live loop, and a stopped one", async () => {
  const project = createProject({
    items: [item("1"), item("2"), item("3")],
    agent: `case "$ID$N" in 11|31) echo "RAUF_NEEDS_HUMAN:Why?" ;;
      21) mark working; await go; echo RAUF_DONE ;; *) echo RAUF_DONE ;; esac`,
  });
  const run = project.start(["loop", "run"]);
  await project.marked("working");
  expect((await project.rauf("backlog", "answer", ".", "1", "Because")).code).toBe(0);
  expect(project.state().lastSignal).toBe("clean");
  project.mark("go");
  expect((await run.finished).code).toBe(3);
  expect(project.landed()).toEqual(["2", "1"]);
  expect(project.events().at(-1)).toMatchObject({ type: "loop_completed", needsHumanCount: 1 });

  await project.rauf("backlog", "answer", ".", "3", "Because");
  expect(project.state()).toMatchObject({ status: "paused", lastSignal: "clean" });
  expect(project.events().at(-1)).toMatchObject({ trigger: "ANSWER", to: "paused" });
  expect(project.spawns()).toHaveLength(4);
});

test("an answer moves a state file without a snapshot on, and keeps what it says", async () => {
  const project = createProject({ items: [item("1", { status: "blocked", needsHuman: true })] });
  const old = {
    iteration: 4,
    maxIterations: 9,
    completedItems: ["0"],
    blockedItems: [],
    error: null,
  };
  const times = { startedAt: "2026-01-01T00:00:00.000Z", updatedAt: "2026-01-01T01:00:00.000Z" };
  project.write(".rauf/state.json", {
    ...old,
    ...times,
    status: "paused_human",
    currentItem: null,
    lastSignal: "needs_human",
  });
  await project.rauf("backlog", "answer", ".", "1", "Yes");
  expect(project.state()).toMatchObject({ ...old, status: "paused", startedAt: times.startedAt });
  expect((await project.rauf("resume")).code).toBe(0);
});

test("of many runners exactly one runs, whatever an old run left lying there", async () => {
  const project = waitingProject();
  project.write(".rauf/DONE", "old");
  project.write(".rauf/CANCEL", "");
  project.write(".rauf/.loop.lock", { pid: process.pid, startedAt: "", processStartTime: 1 });
  project.write("specs/backlog.json", { project: "", description: "", items: [] });
  project.git("add", "specs");
  project.git("commit", "-m", "Another backlog");
  const codes: unknown[] = [];
  const runs = Array.from({ length: 6 }, () => project.run().then(({ code }) => codes.push(code)));
  await until(() => codes.length === 5);
  expect((await project.run("--backlog", "specs", "--force")).stderr).toContain("git worktree add");
  project.mark("go");
  await Promise.all(runs);
  expect(codes).toEqual([2, 2, 2, 2, 2, 0]);
  expect(project.spawns()).toEqual(["1", "2"]);
});

test("the agent gets its variables, and not CLAUDECODE", async () => {
  const project = createProject({ agent: 'env > "$SCRATCH/env"; echo RAUF_DONE' });
  await project.start(["loop", "run", "--suppress-iteration-review"], { env: { CLAUDECODE: "1" } })
    .finished;
  const env = project.read("../env").split("\n");
  expect(env).toEqual(
    expect.arrayContaining([
      "FORGE_INTERACTION=non-interactive",
      "RAUF_SLOT=0",
      "ENABLE_CODE_SECURITY_REVIEW=0",
      expect.stringMatching(`^PWD=${project.home}/.rauf/workspaces/.*/project$`),
    ]),
  );
  expect(env).not.toContain("CLAUDECODE=1");
});

test("the notify command gets questions, blocks and the end in its environment", async () => {
  const project = createProject({
    items: [item("1"), item("2")],
    agent: `[ $ID = 1 ] && echo 'RAUF_NEEDS_HUMAN:$(touch pwned)?' || echo RAUF_BLOCKED:no`,
  });
  await project.run(
    "--notify-cmd",
    'echo "$RAUF_EVENT $RAUF_MESSAGE" >> "$SCRATCH/notified" # private',
  );
  expect(project.read("../notified")).toMatch(
    /^needs_human .*\$\(touch pwned\)\?\nitem_blocked .*\nloop_completed .*\n$/,
  );
  expect(project.exists("pwned")).toBe(false);
  expect(project.read(".rauf/state.json")).not.toContain("# private");
});

test("an agent that has asked twice gets both questions and both answers", async () => {
  const project = createProject({
    agent:
      'if [ $N = 3 ]; then touch work; echo RAUF_DONE; else echo "RAUF_NEEDS_HUMAN:Question $N?"; fi',
  });
  await project.run();
  await project.rauf("resume", "--answer", "001", "Blue");
  await project.rauf("resume", "--answer", "001", "Round");
  expect(project.prompt("001", 3)).toMatch(/Question 1\?[^]*Blue[^]*Question 2\?[^]*Round/);
});
