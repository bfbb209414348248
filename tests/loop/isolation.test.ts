// A careless agent, an unusual repository and a user who goes on working.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { createProject, createSandbox, item, SHELL_HELPERS, until } from "../support/project.ts";
import { findTool } from "../support/system-tools.ts";

const TWO = [item("1"), item("2", { dependsOn: ["1"] })];
const WRITES = 'echo "$ID" > "$ID.txt"; echo RAUF_DONE';

/** A project with a remote, a tag, a second branch and a stash. */
function livedInProject(options: Parameters<typeof createProject>[0]) {
  const project = createProject({ files: { notes: "old\n" }, ...options });
  project.git("init", "--quiet", "--bare", "../remote");
  project.git("remote", "add", "origin", "../remote");
  project.git("push", "--quiet", "--set-upstream", "origin", "main");
  project.git("tag", "v1");
  project.git("branch", "mine");
  project.write("notes", "my stashed edit\n");
  project.git("stash");
  const usersGit = () => [
    project.git("for-each-ref", "refs/heads/m*", "refs/tags", "refs/remotes", "refs/stash"),
    project.git("ls-remote", "origin"),
    project.read(".git/config"),
  ];
  return { ...project, usersGit };
}

/** What the agent of each item does before its work. The next one gets the workspace that this has left. */
const DEEDS = {
  stashes: "git stash; git stash pop; git stash clear",
  pushes:
    "git switch -q main; git commit -qm mine --allow-empty; git push -f origin main; git tag -d v1",
  rewinds: 'git checkout -qB "$(git branch --show-current)" v1; git branch -D mine',
  configures: "git config core.hooksPath /nowhere; git config user.name Agent",
  prunes: "git reflog expire --expire=now --all; git gc -q --prune=now",
  reinitializes: "rm -rf .git; git init -q; git add -A; git commit -qm all",
  behaves: ":",
};

test("whatever git commands agents run, their items land, and the user's refs, stash, remote and settings are intact", async () => {
  const ids = Object.keys(DEEDS);
  const cases = Object.entries(DEEDS).map(([id, deed]) => `${id}) ${deed} ;;`);
  const project = livedInProject({
    items: ids.map((id, index) => item(id, { dependsOn: ids.slice(0, index) })),
    agent: `case $ID in ${cases.join("\n")} esac; ${WRITES}`,
  });
  project.hook(
    "pre-commit",
    'echo "$RAUF_ITEM_ID" >> "$SCRATCH/hooked"; git init -q "$SCRATCH/hook-$RAUF_ITEM_ID"',
  );
  const before = project.usersGit();
  expect((await project.run()).code).toBe(0);
  expect(project.usersGit()).toEqual(before);
  expect(ids.map(project.filesOf)).toEqual(ids.map((id) => [`${id}.txt`]));
  expect(project.read("../hooked")).toBe(`${ids.join("\n")}\n`);
  expect(new Set(project.git("log", "--format=%an").split("\n"))).toEqual(new Set(["Test"]));
  expect([project.read("notes"), project.isClean()]).toEqual(["old\n", true]);
});

test("an agent can read the history, and the runner runs nothing that its git settings name", async () => {
  const project = livedInProject({
    items: [item("1")],
    agent: `git describe --tags > seen; git diff --quiet origin/main -- notes && git remote >> seen; git add -A; git commit -qm mine
      git config core.fsmonitor 'touch "$SCRATCH/ran"'; git config filter.x.clean 'touch "$SCRATCH/ran"'
      echo '* filter=x' > .git/info/attributes; git stash list; touch seen; echo RAUF_DONE`,
  });
  expect((await project.run()).code).toBe(0);
  expect([project.read("seen"), project.exists("../ran")]).toEqual(["v1\n", false]);
});

test("the user's gc loses nothing that is queued", async () => {
  const project = createProject({
    items: [item("1"), item("2")],
    verify: `${SHELL_HELPERS}\nmark "verifying-$RAUF_ITEM_ID"; await go; git fsck --no-dangling`,
    options: { verifyJobs: 2 },
  });
  const run = project.start(["loop", "run", "--parallel", "2"]);
  for (const id of ["1", "2"]) await project.marked(`verifying-${id}`);
  project.git("gc", "--quiet", "--prune=now");
  project.mark("go");
  expect((await run.finished).code).toBe(0);
  expect([project.filesOf("1"), project.filesOf("2"), project.spawns().length]).toEqual([
    ["1.txt"],
    ["2.txt"],
    2,
  ]);
});

test.for([
  ["in a stash", "git stash -qu"],
  ["on the branch side", "git switch -qc side; git add -A; git commit -qm work; git switch -q -"],
])("work that is left %s is not done, and the retry is told where it is", async ([where, hide]) => {
  const project = createProject({
    agent: `if [ $N = 1 ]; then echo work > work; ${hide}
      else git cherry-pick --no-commit "$(grep -o 'no-commit [0-9a-f]*' "$PROMPT" | cut -c11-)"; fi; echo RAUF_DONE`,
  });
  expect((await project.run()).code).toBe(0);
  expect(project.prompt("001", 2)).toContain(`left ${where}`);
  expect([project.filesOf("001"), project.spawns().length]).toEqual([["work"], 2]);
});

test.for([
  ["checks out the base and is cut off", "git checkout -q --detach HEAD~; exit 1"],
  ["resets its commit away and is cut off", "git reset -q --hard HEAD~; exit 1"],
  [
    "blocks in the middle of a rebase",
    "git switch -qc other HEAD~; echo other > work; git add -A; git commit -qm other; git switch -q -; git rebase other; git checkout -q --ours work; echo RAUF_BLOCKED:lost",
  ],
])(
  "the commits of an agent that %s are kept under a ref, and the user is told",
  async ([, ending]) => {
    const project = createProject({
      agent: `echo mine > work; echo more > more; git add -A; git commit -qm 'My work'; ${ending}`,
    });
    await project.run("--retries", "1");
    const kept = project.git("log", "--format=%H", "--all", "-Smore", "--", "more");
    expect(project.git("show", `${kept.split("\n")[0]}:more`)).toBe("more");
    expect(project.read(".rauf/rauf.log")).toMatch(/git show refs\/rauf\//);
  },
);

test("a secret of the user's reaches no commit through a reason or a new item", async () => {
  const project = createProject({
    items: [item("1"), item("2")],
    files: { ".gitignore": ".env\n", ".env": "API_KEY=made-up-4f9a1c7e2b\n" },
    agent: `. ./.env; [ $ID = 1 ] && { echo "RAUF_BLOCKED:The key $API_KEY is refused"; exit; }
      [ $ID = 2 ] && node -e 'const b = require("./.rauf/backlog.json"); b.items.push({ ...b.items[1], id: "x", status: "done", title: "Renew " + process.argv[1] }); fs.writeFileSync(".rauf/backlog.json", JSON.stringify(b))' "$API_KEY"
      ${WRITES}`,
  });
  const run = await project.run();
  expect(run.stdout + project.git("log", "--all", "--patch")).not.toContain("4f9a1c7e2b");
  expect(project.items().map(({ title, status }) => `${title} ${status}`)).toEqual([
    "Item 1 blocked",
    "Item 2 done",
    "Renew [redacted] done",
  ]);
  expect(project.spawns()).toHaveLength(3);
});

test("a commit inside a submodule comes along, and uncommitted edits there fail the attempt", async () => {
  const library = createSandbox();
  library.write("lib.txt", "old\n");
  library.git("add", ".");
  library.git("commit", "-m", "Library");
  const project = createProject({
    agent: "echo new > lib/lib.txt; [ $N = 2 ] && git -C lib commit -qam New; echo RAUF_DONE",
    verify: "grep new lib/lib.txt",
  });
  project.git("-c", "protocol.file.allow=always", "submodule", "add", library.dir, "lib");
  project.git("commit", "-m", "Add the library");
  expect((await project.run()).code).toBe(0);
  expect(project.prompt("001", 2)).toContain("inside a submodule");
  expect([project.read("lib/lib.txt"), project.filesOf("001"), project.isClean()]).toEqual([
    "new\n",
    ["lib"],
    true,
  ]);
});

test("a file that git refuses fails its attempt, with the other edits kept, and the run goes on", async () => {
  const project = createProject({
    items: [item("1"), item("2")],
    files: { ".gitattributes": "*.mixed text\n" },
    agent: `[ $ID = 1 ] && printf 'a\\r\\nb\\n' > bad.mixed; ${WRITES}`,
  });
  project.git("config", "core.safecrlf", "true");
  expect((await project.run("--retries", "1")).code).toBe(5);
  expect(project.items()[0].blockedReason).toMatch(/git refuses a file.*bad\.mixed/);
  expect([project.landed(), project.git("show", `${project.refs()[0]}:1.txt`)]).toEqual([
    ["2"],
    "1",
  ]);
});

test("a rename by case alone lands, and a file that the agent untracks and ignores stays in the checkout", async () => {
  const project = createProject({
    files: { "button.js": "x", "local.ini": "mine" },
    agent: `mv button.js Button.js
      git rm -q --cached local.ini; echo local.ini > .gitignore; echo RAUF_DONE`,
  });
  project.git("config", "core.ignoreCase", "true");
  expect((await project.run()).code).toBe(0);
  expect([project.git("ls-files", "*.js", "*.ini"), project.isClean()]).toEqual([
    "Button.js",
    true,
  ]);
  expect([project.read("Button.js"), project.read("local.ini")]).toEqual(["x", "mine"]);
});

test("verify can use git as it does by hand", async () => {
  const verify = `git diff --exit-code && test -z "$(git status --porcelain)" && git checkout -qb test && git checkout -q -`;
  expect((await createProject({ items: TWO, verify }).run("--retries", "1")).code).toBe(0);
});

describe("it runs in a repository with", () => {
  const lands = async (project, ...flags: string[]) => {
    expect(await project.run("--retries", "1", ...flags)).toMatchObject({ code: 0 });
    expect([project.landed(), project.isClean()]).toEqual([["1", "2"], true]);
  };

  /** Replaces the project's repository with a clone of it. */
  function cloned(project, ...flags: string[]) {
    project.git("commit", "--allow-empty", "-m", "More");
    project.git("config", "uploadpack.allowFilter", "true");
    fs.renameSync(project.dir, `${project.scratch}/origin`);
    fs.mkdirSync(project.dir);
    project.git("clone", "--quiet", ...flags, `file://${project.scratch}/origin`, ".");
    return project;
  }

  function withTool(project, name: string) {
    const tool = findTool(name);
    expect(tool, `Install ${name}`).toBeDefined();
    fs.symlinkSync(tool!, path.join(project.bin, name));
    return project;
  }

  test.for([["--depth=1"], ["--filter=blob:none"]])("a clone made with %s", ([flag]) =>
    lands(cloned(createProject({ items: TWO, verify: "git log --oneline" }), flag)),
  );

  test("a sparse checkout", async () => {
    const project = createProject({
      items: TWO,
      files: { "far/file": "x" },
      verify: "test ! -e far",
    });
    project.git("sparse-checkout", "set", ".rauf");
    await lands(project);
    expect([project.git("ls-files", "far"), project.exists("far")]).toEqual(["far/file", false]);
  });

  test("no reflog, a .DS_Store and a worktree of the user's", async () => {
    const project = createProject({ items: TWO });
    project.git("config", "core.logAllRefUpdates", "false");
    project.remove(".git/logs");
    project.write(".DS_Store", "");
    project.git("worktree", "add", "--quiet", ".claude/worktrees/mine");
    expect((await project.run()).code).toBe(0);
    expect([project.filesOf("2"), project.notices()]).toEqual([
      ["2.txt"],
      expect.stringContaining(".DS_Store"),
    ]);
  });

  const hasReftable =
    Number(execFileSync("git", ["version"], { encoding: "utf8" }).split(".")[1]) >= 45;
  test.runIf(hasReftable)("reftable", () =>
    lands(cloned(createProject({ items: TWO }), "--ref-format=reftable")),
  );

  test.runIf(findTool("git-lfs"))("LFS", async () => {
    const project = withTool(
      createProject({ items: TWO, verify: "grep -x 1 1.txt && git diff --exit-code" }),
      "git-lfs",
    );
    project.git("lfs", "install", "--local");
    project.git("lfs", "track", "*.txt");
    project.git("add", ".gitattributes");
    project.git("commit", "-m", "LFS");
    await lands(project);
    expect([project.git("show", "HEAD:2.txt"), project.read("2.txt")]).toEqual([
      expect.stringContaining("oid sha256"),
      "2\n",
    ]);
  });

  test.runIf(findTool("git-crypt"))("git-crypt", async () => {
    const files = { ".gitattributes": "*.txt filter=git-crypt\n" };
    const project = withTool(
      createProject({ items: TWO, files, verify: "grep -x 1 1.txt && git diff --exit-code" }),
      "git-crypt",
    );
    project.git("crypt", "init");
    await lands(project);
    expect([project.git("show", "HEAD:2.txt"), project.read("2.txt")]).toEqual([
      expect.stringContaining("GITCRYPT"),
      "2\n",
    ]);
  });
});

test("with a verify that needs one port and four agents, every item lands and none is charged", async () => {
  const ids = ["1", "2", "3", "4"];
  const project = createProject({
    items: ids.map((id) => item(id)),
    // The first holds the port until another has failed on it.
    verify: `${SHELL_HELPERS}\nexec 9> "$SCRATCH/port"; flock -n 9 || { mark clashed; exit 1; }; await clashed`,
    options: { verifyJobs: 4 },
  });
  expect((await project.run("--parallel", "4", "--retries", "1")).code).toBe(0);
  expect([project.landed().toSorted(), project.spawns().length]).toEqual([ids, 4]);
});

test("with a verify that was red before and three agents, at most five start, and the halt says why", async () => {
  const project = createProject({
    items: ["1", "2", "3", "4", "5", "6"].map((id) => item(id)),
    verify: "test -e untracked",
  });
  project.write("untracked", "");
  expect((await project.run("--parallel", "3")).code).toBe(1);
  expect(project.spawns().length).toBeLessThanOrEqual(5);
  expect(project.state().error).toMatch(/already failing[^]*workspace[^]*untracked/);
  expect(new Set(Object.values(project.statuses()))).toEqual(new Set(["pending"]));
});

test.runIf(process.getuid?.() === 0 && process.platform === "linux")(
  "a full disk under the workspaces halts the run, and blocks no item",
  async () => {
    const project = createProject({
      items: [item("1"), item("2")],
      agent: "head -c 8000000 /dev/zero > filler; echo work > work; echo RAUF_BLOCKED:cannot write",
    });
    const disk = `${project.home}/.rauf/workspaces`;
    fs.mkdirSync(disk, { recursive: true });
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=4m", "tmpfs", disk]);
    onTestFinished(() => void execFileSync("umount", ["--lazy", disk]));
    expect((await project.run()).code).toBe(1);
    expect([project.state().error, project.statuses()]).toEqual([
      expect.stringContaining("is full"),
      { 1: "pending", 2: "pending" },
    ]);
  },
);

describe("the user", () => {
  test("has shortened one file and staged another that the item changes: both are intact, also across a kill", async () => {
    const project = createProject({
      files: { short: "one\ntwo\n", staged: "old\n" },
      agent: "echo three >> short; echo agent > staged; echo RAUF_DONE",
    });
    project.write("short", "one\n");
    project.write("staged", "mine\n");
    project.git("add", "staged");
    const hang = `case "$*" in *--dry-run*) if once hang; then mark hung; await never; fi ;; esac`;
    project.write(
      "../bin/git",
      `#!/bin/sh\n${SHELL_HELPERS}\n${hang}\nexec ${findTool("git")} "$@"\n`,
    );
    await project.crashAt("hung", "--force");
    expect((await project.rauf("resume")).stdout).toContain("in the way: short, staged");
    expect([project.read("short"), project.git("show", ":staged"), project.landed()]).toEqual([
      "one\n",
      "mine",
      [],
    ]);
  });

  test("is writing a commit's message when an item wants to land: it waits, and lands on that commit", async () => {
    const project = createProject({
      files: { notes: "old\n" },
      agent: `mark working; await editing; ${WRITES}`,
    });
    const run = project.start(["loop", "run"]);
    await project.marked("working");
    project.write("notes", "mine\n");
    project.write(
      "../bin/editor",
      `#!/bin/sh\n${SHELL_HELPERS}\nmark editing; await saved; echo Mine > "$1"\n`,
    );
    const commit = spawn("git", ["commit", "--all"], {
      cwd: project.dir,
      env: { ...project.env, GIT_EDITOR: "editor" },
      stdio: "ignore",
    });
    const committed = once(commit, "exit");
    await until(() => project.state().activeItems[0]?.state === "landing");
    project.mark("saved");
    expect([await committed, (await run.finished).code]).toEqual([[0, null], 0]);
    expect(project.git("log", "--format=%s")).toBe("[rauf] 001: Item 001\nMine\nStart");
    expect([project.read("notes"), project.isClean()]).toEqual(["mine\n", true]);
  });

  const hangsOnce = `echo "$N" >> work; if once hang; then mark hung; await never; fi; echo RAUF_DONE`;

  test("writes a file and commits a new backlog after a crash: the file stays theirs, and that backlog runs", async () => {
    const project = createProject({ agent: hangsOnce });
    await project.crashAt("hung");
    project.write("mine", "mine");
    project.write(".rauf/backlog.json", {
      project: "new",
      description: "",
      items: [item("001", { title: "Other" }), item("new")],
    });
    project.git("commit", "-am", "A new plan");
    project.setAgent(WRITES);
    expect((await project.rauf("resume")).code).toBe(0);
    expect([
      project.filesOf("001"),
      project.filesOf("new"),
      project.git("status", "--porcelain"),
    ]).toEqual([["001.txt"], ["new.txt"], "?? mine"]);
    expect(
      project.git(
        "show",
        `${project.git("for-each-ref", "--format=%(refname)", "refs/rauf")}:work`,
      ),
    ).toBe("1");
  });

  test("deletes the crashed run's branch: reset works, and the work is parked", async () => {
    const project = createProject({ agent: hangsOnce });
    await project.crashAt("hung");
    const branch = project.git("branch", "--show-current");
    project.git("switch", "--force", "main");
    project.git("branch", "-D", branch);
    expect((await project.rauf("resume")).stderr).toContain("rauf reset");
    expect((await project.rauf("reset")).code).toBe(0);
    expect((await project.run()).code).toBe(0);
    expect(project.read("work")).toBe("1\n2\n");
  });

  test("renames the project's folder after a crash: reset works, and the work is parked", async () => {
    const project = createProject({ agent: `git commit -qm mine --allow-empty; ${hangsOnce}` });
    await project.crashAt("hung");
    const cwd = `${project.dir}-renamed`;
    fs.renameSync(project.dir, cwd);
    for (const verb of [["reset"], ["loop", "run"]])
      expect((await project.start(verb, { cwd }).finished).code).toBe(0);
    expect(project.read(`${cwd}/work`)).toBe("1\n2\n");
  });

  const blocksOnce = `echo "$N" >> "work-$N"; [ $N = 1 ] && echo RAUF_BLOCKED:stuck || echo RAUF_DONE`;

  test("has the same item in another checkout: neither gets the other's work", async () => {
    const project = createProject({ agent: blocksOnce });
    project.git("worktree", "add", "--quiet", "../second");
    await project.run();
    expect((await project.rauf("loop", "run", "../second")).code).toBe(0);
    expect(project.git("ls-tree", "--name-only", "second", "work-1", "work-2")).toBe("work-2");
    // An item that is done on another branch would not run again.
    project.git("worktree", "remove", "--force", "../second");
    project.git("branch", "--delete", "--force", "second");
    expect((await project.run("--retry-blocked")).code).toBe(0);
    expect(project.filesOf("001")).toEqual(["work-1", "work-3"]);
  });

  test("names items review and plan: they are items like any other", async () => {
    const project = createProject({
      items: [item("review"), item("plan")],
      agent: `[ $N = 1 ] && touch "$ID"; echo RAUF_DONE`,
    });
    expect((await project.run("--review")).code).toBe(0);
    expect([project.filesOf("review"), project.filesOf("plan")]).toEqual([["review"], ["plan"]]);
    expect(project.read(".rauf/rauf.log").match(/Spawning .*/g)).toEqual(
      ["item plan", "item review", "the review"].map(
        (subject) => `Spawning generic-cli for ${subject}`,
      ),
    );
    const { items } = (await project.rauf("report", "--json")).json();
    expect(items.map(({ attempts }) => attempts)).toEqual([1, 1]);
  });
});
