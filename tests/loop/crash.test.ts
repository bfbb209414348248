import { spawn } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { findTool } from "../support/system-tools.ts";
import { createProject, item, SHELL_HELPERS } from "../support/project.ts";

const HANG_ONCE = "if once hang; then mark hung; await never; fi";

function expectUnbrokenLog(project) {
  const events = project.events();
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index));
  expect(project.events("item_completed").map(({ itemId }) => itemId)).toEqual(project.landed());
}

test("killed during the agent: the orphan is ended, and options, retries and edits are kept", async () => {
  const project = createProject({
    agent: `echo "$N" >> work.txt; [ $N = 2 ] && { ${HANG_ONCE}; }; echo No signal`,
  });
  await project.crashAt("hung", "--retries", "2", "--iterations", "7");
  expect((await project.rauf("status")).code).toBe(1);
  project.write(".rauf/events.ndjson", `${project.read(".rauf/events.ndjson")}{"type":"torn`);

  expect((await project.rauf("resume")).code).toBe(0);
  expect(project.isRunning("hung")).toBe(false);
  expect(project.spawns()).toHaveLength(3);
  expect(project.state()).toMatchObject({ maxIterations: 7, iteration: 2, deferredItems: ["001"] });
  expect(project.git("show", `${project.refs().at(-1)}:work.txt`)).toBe("1\n2\n3");
  expect(project.events("loop_started")).toMatchObject([{ seq: 0 }, { restored: true }]);
  expectUnbrokenLog(project);
});

test("killed during verify: the work is verified again without another agent", async () => {
  const project = createProject({ verify: `${SHELL_HELPERS}\ntouch litter; ${HANG_ONCE}` });
  await project.crashAt("hung");
  expect((await project.run()).code).toBe(0);
  expect([project.spawns(), project.filesOf("001")]).toEqual([["001"], ["001.txt"]]);
  expect([project.isRunning("hung"), project.isClean()]).toEqual([false, true]);
  expectUnbrokenLog(project);
});

test.for([
  ["pre-commit", []],
  ["post-commit", ["--parallel=2"]],
] as const)("killed in the %s hook %j: each item lands once", async ([hook, flags]) => {
  const project = createProject({ items: [item("1"), item("2", { dependsOn: ["1"] })] });
  project.hook(hook, HANG_ONCE);
  await project.crashAt("hung", ...flags);
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.landed(), project.spawns()]).toEqual([
    ["1", "2"],
    ["1", "2"],
  ]);
  expect([project.isRunning("hung"), project.isClean()]).toEqual([false, true]);
  expect(project.git("ls-files", "-v", ".rauf/backlog.json")).toMatch(/^H /);
  expectUnbrokenLog(project);
});

test("a git lock that the dead run left is removed, also after a recovery that failed", async () => {
  const project = createProject({
    agent: `cd "$SCRATCH/project/.git"; touch index.lock packed-refs.new; ${HANG_ONCE}; echo RAUF_DONE`,
  });
  await project.crashAt("hung");
  project.setAgent("echo RAUF_DONE");
  project.write(`${project.bin}/git`, "#!/bin/sh\nexit 128");
  expect((await project.rauf("resume")).code).not.toBe(0);
  project.remove(`${project.bin}/git`);
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.landed(), project.exists(".git/packed-refs.new")]).toEqual([["001"], false]);
});

test("a commit that a hook spoilt just before the crash does not count as landed", async () => {
  const project = createProject({ verify: "test ! -e spoilt" });
  project.hook("pre-commit", "if once spoil; then touch spoilt; git add spoilt; fi");
  project.hook("post-commit", HANG_ONCE);
  await project.crashAt("hung");
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.landed(), project.filesOf("001")]).toEqual([["001"], ["001.txt"]]);
});

/** Has the runner killed at a git command of a landing, once the checkout's files have been moved. */
const crashWhileLanding = (project) => crashInGit(project, "land item");

function crashInGit(project, words: string, condition = "true") {
  const script = `case "$*" in *"${words}"*) ${condition} && ${HANG_ONCE} ;; esac\nexec ${findTool("git")} "$@"`;
  project.write("../bin/git", `#!/bin/sh\n${SHELL_HELPERS}\n${script}\n`);
  return project.crashAt("hung");
}

const TWO_FILES = "echo a > a; echo the whole > b; echo RAUF_DONE";

test("a landing that is cut short is completed, despite the user's gc and a git that their editor keeps running", async () => {
  const project = createProject({ agent: TWO_FILES });
  await crashWhileLanding(project);
  expect([project.landed(), project.read("b")]).toEqual([[], "the whole\n"]);
  project.git("gc", "--quiet", "--prune=now");
  const editors = spawn("git", ["cat-file", "--batch"], { cwd: project.dir, env: project.env });
  onTestFinished(() => void editors.kill());
  expect(project.exists(".git/index.lock")).toBe(true);

  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.landed(), project.spawns()]).toEqual([["001"], ["001"]]);
  expect([project.read("b"), project.isClean()]).toEqual(["the whole\n", true]);
  expect(project.events("state_changed").filter(({ to }) => to === "landing")).toHaveLength(1);
  expectUnbrokenLog(project);
});

test("a landing that is cut short keeps a file that the user has shortened since", async () => {
  const project = createProject({ agent: TWO_FILES });
  await crashWhileLanding(project);
  project.write("b", "the who");
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.landed(), project.spawns()]).toEqual([["001"], ["001"]]);
  expect([project.read("b"), project.isClean()]).toEqual(["the who", false]);
  expectUnbrokenLog(project);
});

test("a landing that is completed without its snapshot is announced and reviewed", async () => {
  const project = createProject();
  await crashWhileLanding(project);
  project.write(".rauf/state.json", { ...project.state(), charts: "00000000" });
  expect((await project.run("--review")).code).toBe(0);
  expect(project.events("review_started")).toMatchObject([{ completedItemIds: ["001"] }]);
  const [commitSha] = project.git("log", "--format=%H", "--grep=Rauf-Item").split("\n");
  expect(project.events("item_completed")).toMatchObject([
    { itemId: "001", commitSha, verified: true },
  ]);
});

test("a half landing is not taken for the user's edits, although state.json is gone", async () => {
  const project = createProject();
  await crashWhileLanding(project);
  project.git("clean", "--force", "-x", ".rauf/state.json");
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.landed(), project.spawns(), project.isClean()]).toEqual([["001"], ["001"], true]);
});

test("killed once the item is done, but its work still has a ref: the ref is removed", async () => {
  const project = createProject();
  const isDone = 'grep -q \'"done"\' "$SCRATCH/project/.rauf/backlog.json"';
  await crashInGit(project, "update-ref --stdin", isDone);
  expect(project.refs()).toHaveLength(1);
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.landed(), project.git("for-each-ref", "refs/rauf")]).toEqual([["001"], ""]);
});

test("a kill while git writes a landing's files leaves none of them in the checkout", async () => {
  const project = createProject({ agent: TWO_FILES });
  project.write(".git/info/attributes", "b filter=slow\n");
  project.write(
    "../bin/slow",
    `#!/bin/sh\n${SHELL_HELPERS}\ncase "$PWD" in *landing*) ${HANG_ONCE} ;; esac\ncat\n`,
  );
  project.git("config", "filter.slow.smudge", "slow");
  await project.crashAt("hung");
  expect([project.exists("a"), project.exists("b")]).toEqual([false, false]);
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.filesOf("001"), project.spawns(), project.isClean()]).toEqual([
    ["a", "b"],
    ["001"],
    true,
  ]);
});

test("a snapshot that is missing, torn, from another chart or damaged is rebuilt from the backlog and git", async () => {
  const project = createProject({
    items: [item("1"), item("2")],
    agent: `echo "$N" >> "$ID.txt"
      [ $ID = 2 ] && [ $N -le 4 ] && { mark "hung-$N"; await never; }; echo RAUF_DONE`,
  });
  const file = ".rauf/state.json";
  const damages = [
    () => project.remove(file),
    () => project.write(file, '{"status":"run'),
    // The snapshot is whole, and has its checksum.
    () => project.write(file, { ...project.state(), charts: "00000000" }),
    () => project.write(file, project.read(file).replaceAll("executing", "gone")),
  ];
  let run = project.start(["loop", "run"]);
  for (const [index, damage] of damages.entries()) {
    await project.marked(`hung-${index + 1}`);
    run.child.kill("SIGKILL");
    await run.finished;
    damage();
    run = project.start(["resume"]);
  }
  expect((await run.finished).code).toBe(0);
  expect([project.landed(), project.read("2.txt")]).toEqual([["1", "2"], "1\n2\n3\n4\n5\n"]);
  expect(project.read(".rauf/rauf.log").match(/rebuilt from the backlog and git/g)).toHaveLength(4);
});

test("a commit made while the run was stopped stays, and another branch is refused", async () => {
  const project = createProject({ agent: `touch work; ${HANG_ONCE}; echo RAUF_DONE` });
  await project.crashAt("hung");
  const branch = project.git("branch", "--show-current");
  project.git("switch", "-c", "other");
  expect(await project.rauf("resume")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`git switch ${branch}`),
  });
  project.git("switch", branch);
  project.git("commit", "--allow-empty", "-m", "Mine");
  expect((await project.rauf("resume")).code).toBe(0);
  expect(project.git("log", "--format=%s")).toBe("[rauf] 001: Item 001\nMine\nStart");
});

test("an agent that wrecked rauf's files, the branch and the index before the crash stops nothing", async () => {
  const project = createProject({
    agent: `if once wreck; then git switch -qc side; rm -rf .rauf .rauf.json; touch work .git/index.lock; fi
      ${HANG_ONCE}; echo RAUF_DONE`,
  });
  await project.crashAt("hung");
  expect(await project.rauf("resume")).toMatchObject({ code: 0, stderr: "" });
  expect([project.filesOf("001"), project.isClean()]).toEqual([["work"], true]);
  expect(project.git("branch", "--show-current")).toMatch(/^rauf\//);
});

test("recovery credits no other backlog's item, and no other backlog takes over its workspaces", async () => {
  const project = createProject({
    files: { "specs/backlog.json": { project: "", description: "", items: [item("001")] } },
    agent: 'touch "work-$N"; echo RAUF_DONE',
  });
  await project.run();
  project.setAgent(`touch "work-$N"; ${HANG_ONCE}; echo RAUF_DONE`);
  await project.crashAt("hung", "--backlog", "specs");
  expect((await project.run()).stderr).toContain("rauf resume . --backlog specs");
  expect((await project.rauf("resume", "--backlog", "specs")).code).toBe(0);
  expect(
    project.git("log", "--format=%(trailers:key=Rauf-Backlog,valueonly)").split(/\s+/),
  ).toEqual(["specs/.rauf", ".rauf"]);
});

test("reset parks a crashed run's work and requeues what was deferred", async () => {
  const project = createProject({
    items: [
      item("1"),
      item("2", { status: "blocked", deferred: true }),
      item("3", { status: "blocked" }),
    ],
    agent: `touch work; ${HANG_ONCE}`,
  });
  await project.crashAt("hung");
  expect((await project.rauf("reset", "--json")).json()).toEqual({
    recovered: [],
    requeued: ["2"],
    keptBlocked: ["3"],
    stalledReset: 1,
    lockCleared: true,
    stateCleared: true,
    treeClean: true,
    notices: [expect.stringContaining("that the last run left running")],
  });
  expect([project.isRunning("hung"), project.refs().length]).toEqual([false, 1]);
});

test.for([".rauf/state.json", ".rauf/backlog.json"])(
  "when %s cannot be written the run halts, and loses nothing",
  async (file) => {
    const project = createProject({
      items: [item("1"), item("2")],
      agent: `if once spoil; then rm "$SCRATCH/project/${file}"; mkdir -p "$SCRATCH/project/${file}/in-the-way"; fi; touch "$ID.txt"; echo RAUF_DONE`,
    });
    const run = await project.run();
    expect([run.code, project.spawns()]).toEqual([1, ["1"]]);
    expect(run.stdout + run.stderr).toContain(file);
    expect(run.stderr).not.toContain("    at ");
    project.remove(file);
    expect((await project.rauf("resume")).code).toBe(0);
    expect([project.landed(), project.filesOf("1")]).toEqual([["1", "2"], ["1.txt"]]);
  },
);

test("a program that cannot be entered in the record of processes is still watched to its end", async () => {
  const record = '"$SCRATCH/project/.git/rauf/processes.json"';
  const project = createProject({
    agent: `rm ${record}; mkdir -p ${record}/in-the-way; touch work; echo RAUF_DONE`,
  });
  expect([(await project.run()).code, project.landed()]).toEqual([0, ["001"]]);
});
