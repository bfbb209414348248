import { expect, test } from "vitest";
import { createProject, createSandbox, item, SHELL_HELPERS, until } from "../support/project.ts";
import { createClaudeProject } from "../support/scripted-claude.ts";

const WRITES = 'echo "$ID" > "$ID.txt"';
/** Items `a` and `b` start from the same tree, and `b` finishes after `a` has landed. */
const B_AFTER_A = `case "$ID$N" in a1) await b ;; b1) mark b
  until grep -q '"item_completed"' "$SCRATCH/project/.rauf/events.ndjson"; do sleep 0.02; done ;; esac`;

test("items start together, each in a slot of its own, and a dependent sees all that it needs", async () => {
  const project = createProject({
    items: [item("a"), item("b"), item("c", { dependsOn: ["a", "b"] })],
    agent: `mark "$ID"; await a; await b; echo "$RAUF_SLOT $PWD" > "$ID.txt"
      printf '## Note\\n- from %s\\n- same line\\n' "$ID" >> .rauf/progress.md
      [ $ID = c ] && cat a.txt b.txt > c.txt; echo RAUF_DONE`,
  });
  project.git("switch", "-c", "feature");
  expect(await project.run("--parallel", "2")).toMatchObject({ code: 0, stderr: "" });
  const workspace = (slot) =>
    `${slot} ${project.home}/.rauf/workspaces/project-\\w+/agent-${slot}/.*project\\n`;
  expect(project.read("c.txt")).toMatch(new RegExp(`^${workspace(0)}${workspace(1)}$`));
  expect(project.git("rev-list", "--count", "--no-merges", "feature")).toBe("4");
  expect(project.read(".rauf/progress.md").match(/## Note\n- from .\n- same line\n/g)).toHaveLength(
    3,
  );
  expect([project.spawns().length, project.isClean()]).toEqual([3, true]);
  expect(
    JSON.parse(project.git("show", "HEAD~2:.rauf/backlog.json"))
      .items.map(({ status }) => status)
      .toSorted(),
  ).toEqual(["done", "pending", "pending"]);
});

test("a conflict goes back to the agent, and markers that it leaves in are refused", async () => {
  const project = createProject({
    items: [item("a"), item("b")],
    files: { line: "old\n" },
    agent: `${B_AFTER_A}
      case "$ID$N" in b2) cp line "$SCRATCH/seen"; git add -A ;; b3) echo "a and b" > line ;; *) echo "$ID" > line ;; esac
      echo RAUF_DONE`,
  });
  expect((await project.run("--parallel", "2", "--retries", "2")).code).toBe(0);
  expect(project.read("../seen")).toMatch(/^<{7} .*\nb\n[^]*\na\n>{7} .*\n$/);
  expect(project.prompt("b", 2)).toMatch(/conflict[^]*\nline\n/);
  expect(project.prompt("b", 3)).toContain("Conflict markers are still in line");
  expect([project.landed(), project.read("line")]).toEqual([["a", "b"], "a and b\n"]);
});

test("items that all change one line are all resolved, one agent at a time", async () => {
  const ids = ["1", "2", "3", "4"];
  const project = createProject({
    items: ids.map((id) => item(id)),
    files: { list: "" },
    agent: `mark "$ID"; for id in 1 2 3 4; do await $id; done
      { echo "$ID"; grep '^[0-9]' list; } | sort -u > sorted; mv sorted list; echo RAUF_DONE`,
  });
  expect((await project.run("--parallel", "4", "--retries", "1")).code).toBe(0);
  expect([project.read("list"), project.spawns().length]).toEqual(["1\n2\n3\n4\n", 7]);
});

test("two items that only fail together: the second does not land until it is fixed", async () => {
  const project = createProject({
    items: [item("a"), item("b")],
    agent: `${B_AFTER_A}; ${WRITES}; [ $N = 2 ] && touch glue; echo RAUF_DONE`,
    verify: "! test -e a.txt -a -e b.txt -a ! -e glue || { echo needs glue; exit 1; }",
  });
  expect((await project.run("--parallel", "2")).code).toBe(0);
  expect(project.prompt("b", 2)).toContain("needs glue");
  expect(project.filesOf("b")).toEqual(["b.txt", "glue"]);
});

test("queued items are verified at once on top of each other, and one that fails harms no other", async () => {
  const project = createProject({
    items: [item("bad"), item("good")],
    agent: `[ $ID = good ] && await verifying-bad; ${WRITES}; echo RAUF_DONE`,
    verify: `${SHELL_HELPERS}
      echo "$RAUF_ITEM_ID:" *.txt >> "$SCRATCH/verified"; mark "verifying-$RAUF_ITEM_ID"
      await verifying-good; test ! -e bad.txt`,
    options: { verifyJobs: 2 },
  });
  expect((await project.run("--parallel", "2", "--retries", "1")).code).toBe(5);
  expect(project.read("../verified").match(/^good:.*/gm)).toEqual([
    "good: bad.txt good.txt",
    "good: good.txt",
  ]);
  expect([project.landed(), project.filesOf("good"), project.spawns().length]).toEqual([
    ["good"],
    ["good.txt"],
    2,
  ]);
});

test("a user's tracked, untracked or ignored file in the way is intact, and the work waits for them", async () => {
  const files = ["tracked", "untracked", "ignored"];
  const project = createProject({
    items: [...files, "other"].map((id) => item(id)),
    files: { tracked: "old", ".gitignore": "ignored\n" },
    agent: `mark working; await go; ${WRITES}; echo agent > $ID; git add -f $ID; echo RAUF_DONE`,
  });
  const run = project.start(["loop", "run", "--parallel", "1"]);
  await project.marked("working");
  for (const file of files) project.write(file, "mine");
  project.mark("go");
  const { stdout } = await run.finished;
  for (const file of files) {
    expect(stdout).toMatch(new RegExp(`in the way: ${file}.*rauf resume`));
    expect([project.read(file), project.statuses()[file]]).toEqual(["mine", "blocked"]);
  }
  expect(project.landed()).toEqual(["other"]);
  expect(project.git("log", "--all", "--patch")).not.toContain("mine");

  project.git("stash", "--all", "--", ...files);
  expect((await project.rauf("resume")).code).toBe(0);
  expect(files.map(project.read)).toEqual(files.map(() => "agent\n"));
  expect(project.spawns()).toHaveLength(4);
});

test("a commit of the user's is landed on and verified with; leaving the branch halts the run", async () => {
  const project = createProject({
    items: [item("1"), item("2")],
    agent: `[ $ID = 2 ] && { mark second; await switched; }; ${WRITES}; echo RAUF_DONE`,
    verify: `${SHELL_HELPERS}\nmark verifying; await committed; ls mine >> "$SCRATCH/verified"; true`,
  });
  const run = project.start(["loop", "run", "--parallel", "1"]);
  await project.marked("verifying");
  project.write("mine", "");
  project.git("add", "mine");
  project.git("commit", "-m", "Mine");
  project.mark("committed");
  await project.marked("second");
  expect(project.git("log", "--format=%s")).toBe("[rauf] 1: Item 1\nMine\nStart");
  expect(project.read("../verified")).toBe("mine\n");
  project.git("switch", "-c", "elsewhere");
  project.mark("switched");
  expect((await run.finished).code).toBe(1);
  expect([project.landed(), project.statuses()[2], project.refs().length]).toEqual([
    ["1"],
    "pending",
    1,
  ]);
});

test("a workspace gets declared files, submodules, hooks and its set-up, and commits none of it", async () => {
  const library = createSandbox();
  library.write("lib.txt", "library\n");
  library.git("add", ".");
  library.git("commit", "-m", "Library");
  const project = createProject({
    items: [item("1"), item("2"), item("3")],
    files: {
      ".gitignore": ".env\n.hooks\n",
      ".worktreeinclude": ".env\n",
      ".env": "env\n",
      "package.json": "{}",
    },
    agent: `cat .env lib/lib.txt installed > "$ID.txt"; [ $ID = 2 ] && echo '{"dependencies":{"a":"1"}}' > package.json; echo RAUF_DONE`,
    options: {
      parallel: 1,
      setup: 'echo set-up > installed; echo "$RAUF_ITEM_ID" >> "$SCRATCH/set-ups"',
    },
  });
  project.git("-c", "protocol.file.allow=always", "submodule", "add", library.dir, "lib");
  project.git("commit", "-m", "Add the library");
  project.write(".hooks/pre-commit", '#!/bin/sh\necho "$RAUF_ITEM_ID" >> "$SCRATCH/hooks"\n');
  project.git("config", "core.hooksPath", ".hooks");
  library.remove(".git");
  expect((await project.run()).code).toBe(0);
  expect(project.read("3.txt")).toBe("env\nlibrary\nset-up\n");
  expect([project.read("../set-ups"), project.read("../hooks")]).toEqual([
    "1\n1\n2\n3\n",
    "1\n2\n3\n",
  ]);
  expect(project.git("ls-files")).not.toMatch(/\.env|installed/);
});

test("a set-up that fails halts the run and charges no item", async () => {
  const project = createProject({ options: { setup: "echo no network; exit 1" } });
  expect((await project.run("--parallel", "2")).code).toBe(1);
  expect(project.state()).toMatchObject({
    iteration: 0,
    error: expect.stringContaining("no network"),
  });
  expect([project.spawns(), project.statuses()]).toEqual([[], { "001": "pending" }]);
});

test("a verify command that names the checkout still verifies the workspace", async () => {
  const project = createProject();
  const marker = project.readJson(".rauf.json");
  project.write(".rauf.json", {
    ...marker,
    profile: { verify: `cd ${project.dir} && test ! -e 001.txt` },
  });
  expect((await project.run("--parallel", "1", "--retries", "1")).code).toBe(5);
});

test("eight workspaces are made at once, and a held index.lock is waited for", async () => {
  const ids = ["1", "2", "3", "4", "5", "6", "7", "8"];
  const project = createProject({
    items: ids.map((id) => item(id)),
    agent: `mark $ID; await go; ${WRITES}; echo RAUF_DONE`,
  });
  project.hook("post-commit", "mark committed");
  const run = project.start(["loop", "run", "--parallel", "8"]);
  for (const id of ids) await project.marked(id);
  expect((await project.rauf("status", "--json")).json().activeItems).toHaveLength(8);
  project.write(".git/index.lock", "");
  project.mark("go");
  await project.marked("committed");
  await until(
    () => project.state().activeItems.filter(({ state }) => state === "queued").length === 7,
  );
  project.remove(".git/index.lock");
  expect((await run.finished).code).toBe(0);
  expect([project.landed().toSorted(), project.spawns().length]).toEqual([ids, 8]);
});

test("killed with four items in flight and one landing: nothing is lost, and nothing lands twice", async () => {
  const ids = ["1", "2", "3", "4", "5"];
  const project = createProject({
    items: ids.map((id) => item(id)),
    agent: `echo "$N" >> "$ID.txt"
      if [ $ID = 1 ]; then for id in 2 3 4 5; do await $id; done; elif [ $N = 1 ]; then mark $ID; await never; fi
      echo RAUF_DONE`,
  });
  project.hook("pre-commit", "if once hang; then mark landing; await never; fi");
  await project.crashAt("landing", "--parallel", "5");
  expect((await project.rauf("resume")).code).toBe(0);
  expect(project.landed().toSorted()).toEqual(ids);
  expect(ids.map((id) => project.read(`${id}.txt`))).toEqual(["1\n", ...Array(4).fill("1\n2\n")]);
  expect(["landing", "2", "3", "4", "5"].filter(project.isRunning)).toEqual([]);
});

test("a limit holds back new attempts while healthy ones finish", async () => {
  const project = createClaudeProject(
    "[ $ID = 1 ] && limit five_hour 3600; await go; say RAUF_DONE",
    {
      items: [item("1"), item("2"), item("3")],
    },
  );
  const run = project.start(["loop", "run", "--parallel", "2", "--no-sleep"]);
  await until(() => project.events("item_requeued").length > 0);
  project.mark("go");
  expect((await run.finished).code).toBe(4);
  expect([project.statuses(), project.spawns().length]).toEqual([
    { 1: "pending", 2: "done", 3: "pending" },
    2,
  ]);
});

test("the pool survives an agent that deletes its repository, and a user who deletes it", async () => {
  const project = createProject({
    items: [item("1"), item("2")],
    agent: `rm -rf .git; ${WRITES}; echo RAUF_DONE`,
  });
  await project.run("--parallel", "1", "--iterations", "1");
  project.remove("../home/.rauf/workspaces");
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.filesOf("1"), project.filesOf("2")]).toEqual([["1.txt"], ["2.txt"]]);
});
