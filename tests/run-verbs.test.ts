import { expect, onTestFinished, test } from "vitest";
import { createProject, item, parseLines, until } from "./support/project.ts";
import { findTool } from "./support/system-tools.ts";

const WAITS = 'echo edit > "$ID.txt"; mark "working-$ID"; await go; echo RAUF_DONE';
const two = [item("001"), item("002")];

test("a run tells what it does, and ends with what is left, why, and the next command", async () => {
  const project = createProject({
    items: [...two, item("003", { dependsOn: ["002"] }), item("004")],
    agent: `echo edit > "$ID.txt"
      case $ID$N in
        0021) echo "RAUF_NEEDS_HUMAN:Which port?";;
        0041) echo "RAUF_BLOCKED:No key";;
        *) echo "I wrote $ID"; echo RAUF_DONE;;
      esac`,
  });
  const { code, stdout } = await project.run();
  expect(code).toBe(3);
  expect(stdout).toMatch(/✓ Item 001 completed: Item 001\n +[\da-f]{7} · 1 file · verified/);
  const summary = stdout.slice(stdout.indexOf("Needs Human · 1 of 4 items done"));
  for (const fact of ["Which port?", "No key", "Waits for 002", "rauf resume . --answer 002"]) {
    expect(summary).toContain(fact);
  }
  expect(project.git("show", /git show (\S+)/.exec(summary)[1])).toContain("+edit");

  const resumed = await project.rauf("resume", "--answer", "002", "--port 80", "--json");
  expect([resumed.code, resumed.json().completedCount]).toEqual([5, 2]);
  expect(project.prompt("002", 2)).toContain("--port 80");

  const [report, status, log, transcript, follow] = await Promise.all([
    project.rauf("report", "--json"),
    project.rauf("status"),
    project.rauf("log", "--tail", "1", "--json"),
    project.rauf("log", "--item", "001"),
    project.rauf("follow", "--json"),
  ]);
  expect(report.json().items).toMatchObject([
    { outcome: "done", attempts: 1, filesChanged: 1, verify: "passed" },
    { outcome: "done", attempts: 2 },
    { outcome: "done", commitSha: project.git("log", "-1", "--format=%H", "--grep=003:") },
    { outcome: "blocked", parkedRef: expect.stringMatching(/^refs\/rauf\//) },
  ]);
  expect([status.code, status.stdout]).toEqual([
    5,
    expect.stringContaining("3/4 done · 1 blocked"),
  ]);
  expect(log.json()).toEqual([expect.stringContaining("Loop completed")]);
  expect(transcript.stdout).toContain("I wrote 001");
  expect(follow.stdout).toBe(project.read(".rauf/events.ndjson"));
});

test("a dry run shows the plan and changes nothing", async () => {
  const project = createProject({ items: [...two, item("003", { dependsOn: ["002"] })] });
  const { stdout } = await project.run("--dry-run", "--parallel", "2");
  expect(stdout).toMatch(/Critical path +002 → 003\nSpeed-up +1\.5× with 2/);
  expect(project.git("status", "--porcelain", "--ignored", "--branch")).toBe("## main");
});

test("one Ctrl-C lets the item finish and says what a second does, which parks it", async () => {
  const project = createProject({ items: two, agent: WAITS });
  const interrupt = async (args: string[], id: string) => {
    const run = project.start(args);
    await project.marked(`working-${id}`);
    run.child.kill("SIGINT");
    await until(() => run.output.stderr.includes("Press Ctrl-C again"));
    return run;
  };
  const first = await interrupt(["loop", "run", "--json"], "001");
  project.setAgent(WAITS.replace("await go", "await never"));
  project.mark("go");
  const { code: firstCode, json } = await first.finished;
  expect([firstCode, json()]).toEqual([0, { completedCount: 1, blockedCount: 0, cancelled: true }]);

  const second = await interrupt(["resume"], "002");
  second.child.kill("SIGINT");
  const { code, stdout } = await second.finished;
  expect([code, project.statuses()]).toEqual([0, { "001": "done", "002": "pending" }]);
  expect([project.isRunning("working-002"), project.isClean()]).toEqual([false, true]);
  expect(project.git("show", `${project.refs()[0]}:002.txt`)).toBe("edit");
  expect(stdout).toMatch(
    /Paused · 1 of 2 items done[^]*Its edits: git show[^]*Continue: rauf resume/,
  );
});

test("a signal that comes while the run is starting is not lost", async () => {
  const project = createProject({ agent: WAITS });
  project.write(
    `${project.bin}/git`,
    `#!/bin/sh
    touch "$SCRATCH/starting"
    until [ -e "$SCRATCH/on" ] || [ ! -d "$SCRATCH" ]; do sleep 0.02; done
    PATH=\${PATH#*:} exec git "$@"`,
  );
  const run = project.start(["loop", "run", "--json"]);
  await project.marked("starting");
  run.child.kill("SIGINT");
  await until(() => run.output.stderr.includes("Stopping now"));
  project.mark("on");
  expect((await run.finished).json()).toMatchObject({ completedCount: 0, cancelled: true });
});

test("a reader that leaves does not stop the run, and a slow one gets every line", async () => {
  const left = createProject({ items: two });
  const unread = left.start(["loop", "run", "--ndjson"]);
  unread.child.stdout.destroy();
  expect(await unread.finished).toMatchObject({ code: 0, stderr: "" });
  expect(left.landed()).toEqual(["001", "002"]);

  // The title is in two events, which together are more than a pipe and its buffers hold.
  const slow = createProject({ items: [item("001", { title: "long ".repeat(60_000) })] });
  const run = slow.start(["loop", "run", "--ndjson"]);
  run.child.stdout.pause();
  await until(() => slow.events("loop_completed").length > 0 && !slow.exists(".rauf/.loop.lock"));
  run.child.stdout.resume();
  const result = { completedCount: 1, blockedCount: 0, cancelled: false };
  expect(parseLines((await run.finished).stdout)).toEqual([...slow.events(), result]);
});

test("a detached run keeps its flags, is refused as a foreground one is, and can be found and stopped", async () => {
  const project = createProject({ items: two, agent: WAITS });
  const { data } = (await project.run("--detached", "--create-branch", "night", "--json")).json();
  onTestFinished(() => project.rauf("loop", "stop", "--now").then(() => {}));
  expect(data).toMatchObject({ started: true, projectPath: project.dir });
  await project.marked("working-001");

  const watching = project.start(["follow"]);
  const [detached, foreground, status, all] = await Promise.all([
    project.run("--detached"),
    project.run(),
    project.rauf("status", "--json"),
    project.rauf("status", "--all", "--json"),
  ]);
  expect(foreground).toMatchObject({ code: 2, stderr: expect.stringContaining("already running") });
  expect(detached).toMatchObject({ code: 2, stderr: foreground.stderr });
  expect([status.code, status.json()]).toMatchObject([6, { branch: "night", currentItem: "001" }]);
  expect(all.json().loops).toMatchObject([{ pid: data.pid, status: "running" }]);

  expect((await project.rauf("loop", "stop", "--json")).json().data.stopped).toBe(true);
  project.mark("go");
  expect((await watching.finished).stdout).toContain("Paused · 1 of 2 items done");
  expect((await project.rauf("loop", "stop")).code).toBe(2);
});

test("a failed review is exit 1, and reset clears what a run left", async () => {
  const project = createProject({
    items: [item("001", { status: "done" }), item("002", { status: "blocked", deferred: true })],
    agent: "echo 'RAUF_REVIEW:{not json'",
  });
  expect((await project.rauf("loop", "review", "--items", "001")).code).toBe(1);
  expect((await project.rauf("reset", "--json")).json()).toMatchObject({
    stateCleared: true,
    treeClean: true,
  });
  expect(project.statuses()["002"]).toBe("pending");
});

test("a detached run that fails as it opens says so, instead of that it has started", async () => {
  const project = createProject();
  const refuse = `case "$*" in *" switch "*) echo No branches today >&2; exit 1 ;; esac`;
  project.write("../bin/git", `#!/bin/sh\n${refuse}\nexec ${findTool("git")} "$@"\n`);
  const { code, stderr } = await project.run("--detached");
  expect([code, stderr]).toEqual([1, expect.stringContaining("No branches today")]);
});

test.for(["resume", "resume --detached --follow"])(
  "%s waits for a run that is stopping, and then continues it",
  async (command) => {
    const project = createProject({ items: two, agent: WAITS });
    project.start(["loop", "run"]);
    await project.marked("working-001");
    await project.rauf("loop", "stop");
    const resume = project.start(command.split(" "));
    await until(() => resume.output.stderr.includes("is resumed once its running items"));
    project.mark("go");
    expect([(await resume.finished).code, project.landed()]).toEqual([0, ["001", "002"]]);
  },
);

test("an answer for an item behind a blocked one ends as blocked, not as awaiting a human", async () => {
  const project = createProject({
    items: [item("001", { status: "done" }), item("002", { dependsOn: ["001"] })],
    agent: "echo 'RAUF_NEEDS_HUMAN: Which?'",
  });
  expect((await project.run()).code).toBe(3);
  const items = project.items().with(0, item("001", { status: "blocked" }));
  project.write(".rauf/backlog.json", { project: "test", description: "", items });
  const { code, json } = await project.rauf("resume", "--answer", "002", "This", "--json");
  expect([code, json().reason]).toEqual([5, "no_eligible_items"]);
});
