import { readlinkSync, renameSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { createProject, item, SHELL_HELPERS } from "../support/project.ts";

test("the user's modified and staged files make it refuse, and --force runs beside them", async () => {
  const project = createProject({ files: { modified: "a", staged: "a" } });
  for (const file of ["modified", "staged", "untracked"]) project.write(file, "mine");
  project.git("add", "staged");
  const before = project.git("status", "--porcelain", "--branch");
  const run = await project.run();
  expect(run.code).toBe(2);
  expect(run.stderr).toMatch(/modified, staged\.[^]*git stash/);
  expect(run.stderr).not.toContain("add -A");
  expect([project.git("status", "--porcelain", "--branch"), project.spawns()]).toEqual([
    before,
    [],
  ]);

  expect((await project.run("--force")).code).toBe(0);
  expect(project.notices()).toContain("not committed: modified, staged, untracked");
  expect([project.git("status", "--porcelain", "--branch"), project.filesOf("001")]).toEqual([
    before,
    ["001.txt"],
  ]);
});

test.for([
  ["a detached HEAD", (project) => project.git("checkout", "--detach"), "git switch -c"],
  [
    "a merge",
    (project) => project.write(".git/MERGE_HEAD", project.git("rev-parse", "HEAD")),
    "git merge --abort",
  ],
  [
    "no identity",
    (project) => project.write("../home/.gitconfig", "[user]\nuseConfigOnly = true"),
    "user.email",
  ],
  ["no repository", (project) => project.remove(".git"), "git init"],
  ["a missing agent", (project) => project.remove("../bin/agent"), "was not found"],
] as const)("%s is refused with the command that fixes it", async ([, arrange, fix]) => {
  const project = createProject();
  arrange(project);
  expect(await project.run()).toMatchObject({ code: 2, stderr: expect.stringContaining(fix) });
  expect([project.statuses(), project.exists(".rauf/state.json")]).toEqual([
    { "001": "pending" },
    false,
  ]);
});

test("a blocked item's edits enter no other commit, and come back when it does, however it was reworded", async () => {
  const project = createProject({
    items: [item("1"), item("2")],
    files: { "shared.txt": "old\n", gone: "" },
    agent: `case "$ID$N" in
      11) echo half > shared.txt; echo new > new.txt; rm gone; echo "RAUF_BLOCKED:stuck" ;;
      *) touch "done-$ID"; echo RAUF_DONE ;; esac`,
  });
  const run = await project.run("--force");
  expect([run.code, project.git("branch", "--show-current")]).toEqual([5, "main"]);
  expect(run.stdout).toContain(`git show ${project.refs()[0]}`);
  expect(project.filesOf("2")).toEqual(["done-2"]);
  await project.rauf("backlog", "edit", "1", "--title", "All new", "--description", "Every word");
  expect((await project.run("--retry-blocked", "--create-branch", "second")).code).toBe(0);
  expect(project.filesOf("1")).toEqual(["done-1", "gone", "new.txt", "shared.txt"]);
  expect(project.git("branch", "--show-current")).toBe("second");
});

test("parked work that conflicts with what has landed comes back with markers", async () => {
  const project = createProject({
    items: [item("1"), item("2")],
    files: { "shared.txt": "old\n" },
    agent: `case "$ID$N" in
      11) echo one > shared.txt; echo RAUF_BLOCKED:stuck ;;
      21) echo two > shared.txt; echo RAUF_DONE ;;
      *) cp shared.txt "$SCRATCH/seen"; echo both > shared.txt; echo RAUF_DONE ;; esac`,
  });
  await project.run();
  expect((await project.run("--retry-blocked")).code).toBe(0);
  expect(project.read("../seen")).toMatch(/^<{7} .*\none\n[^]*\ntwo\n>{7} /);
  expect(project.prompt("1", 2)).toMatch(/conflict[^]*\nshared.txt\n/);
  expect([project.read("shared.txt"), project.refs()]).toEqual(["both\n", []]);
});

test("parked work is pruned once its item is deleted or done by hand, and no sooner", async () => {
  const project = createProject({
    items: ["deleted", "finished", "replaced", "waiting"].map((id) => item(id)),
    agent: `echo "$N" > "$ID-$N.txt"; [ $N = 1 ] && echo RAUF_BLOCKED:stuck || echo RAUF_DONE`,
  });
  await project.run();
  await project.rauf("backlog", "delete", "deleted", "--yes");
  const [finished, , waiting] = project.items();
  // As on another branch, whose backlog gives the id to another item.
  const items = [{ ...finished, status: "done" }, item("replaced", { title: "Other" }), waiting];
  project.write(".rauf/backlog.json", { project: "test", description: "", items });
  await project.run();
  expect(project.filesOf("replaced")).toEqual(["replaced-2.txt"]);
  expect(project.refs().map((ref) => ref.split("/").at(-2))).toEqual(["replaced", "waiting"]);
  expect(project.refs("set-aside").join()).toMatch(/^[^,]+-deleted-\w+,[^,]+-finished-\w+$/);
});

test("parked work never overwrites a file that the user has since made and ignored", async () => {
  const project = createProject({
    agent:
      '[ $N = 1 ] && { echo placeholder > .env; echo "RAUF_NEEDS_HUMAN:Key?"; exit; }; echo RAUF_DONE',
  });
  await project.run();
  project.write(".git/info/exclude", ".env\n");
  project.write(".env", "the real key");
  expect((await project.rauf("resume", "--answer", "001", "It is in .env")).code).toBe(0);
  expect(project.read(".env")).toBe("the real key");
});

test.for(["RAUF_DONE", "RAUF_BLOCKED:no"])(
  "a file that was ignored stays out of every commit and ref, and intact, after %s",
  async (signal) => {
    const project = createProject({
      items: [item("1"), item("2")],
      files: { ".gitignore": ".env\nsecrets/\n", ".env": "KEY=1", "secrets/key": "2" },
      agent: `echo "# $ID" > .gitignore; git add -A; git commit -qm mine; echo ${signal}`,
    });
    await project.run();
    expect([project.read(".env"), project.read("secrets/key")]).toEqual(["KEY=1", "2"]);
    const everything = project.git("log", "--all", "--name-only", "--format=");
    expect(everything).toContain(".gitignore");
    expect(everything).not.toMatch(/\.env|secrets|state\.json|events/);
  },
);

test("files that only the parked .gitignore hid do not pass for the user's", async () => {
  const project = createProject({
    agent: `[ $N = 2 ] && { echo RAUF_DONE; exit; }
      echo deps > .gitignore; mkdir deps; touch deps/big; echo "RAUF_NEEDS_HUMAN:Go on?"`,
  });
  await project.run();
  expect(project.isClean()).toBe(true);
  expect((await project.rauf("resume", "--answer", "001", "yes")).code).toBe(0);
  expect(project.filesOf("001")).toEqual([".gitignore"]);
});

test("the agent's own commits are folded into the item's, from whatever branch", async () => {
  const project = createProject({
    items: [item("1"), item("2"), item("3")],
    agent: `[ $ID = 2 ] && git switch -qc side; [ $ID = 3 ] && git switch -qf main
      touch "$ID.txt"; git add "$ID.txt"; git commit -qm "My commit $ID" -m "Rauf-Item: forged"; echo RAUF_DONE`,
  });
  expect((await project.run()).code).toBe(0);
  expect(project.git("branch", "--show-current")).toMatch(/^rauf\//);
  expect(project.git("log", "--format=%s")).toBe(
    "[rauf] 3: Item 3\n[rauf] 2: Item 2\n[rauf] 1: Item 1\nStart",
  );
  expect(project.landed()).toEqual(["1", "2", "3"]);
  expect(project.filesOf("3")).toEqual(["3.txt"]);
  expect(project.git("log", "-1", "--format=%b")).toContain("My commit 3");
  expect(project.isClean()).toBe(true);
});

test("a commit that the user makes during an attempt stays", async () => {
  const project = createProject({
    agent: "mark working; await go; touch work; echo RAUF_BLOCKED:no",
  });
  const run = project.start(["loop", "run"]);
  await project.marked("working");
  project.write("mine.txt", "mine");
  project.git("add", "mine.txt");
  project.git("commit", "-m", "Mine");
  project.mark("go");
  await run.finished;
  expect(project.git("log", "--format=%s")).toContain("Mine");
  expect([project.exists("mine.txt"), project.exists("work")]).toEqual([true, false]);
});

test("a file, a folder and a link may each take another's place", async () => {
  const project = createProject({
    files: { "to-folder": "", "to-link/old": "", "to-file/old": "" },
    agent: `rm -r to-*; mkdir to-folder; touch to-folder/old to-file; ln -s to-folder to-link
        [ $N = 1 ] && echo RAUF_BLOCKED:stuck || echo RAUF_DONE`,
  });
  expect((await project.run()).code).toBe(5);
  expect([project.exists("to-file/old"), project.isClean()]).toEqual([true, true]);
  expect((await project.run("--retry-blocked")).code).toBe(0);
  expect(project.git("ls-files", "to-*")).toBe("to-file\nto-folder/old\nto-link");
  expect(project.isClean()).toBe(true);
});

test("a backlog that is a link stays one, and must not lead out of the project", async () => {
  const project = createProject();
  project.git("mv", ".rauf/backlog.json", "plan.json");
  const link = `${project.dir}/.rauf/backlog.json`;
  symlinkSync("../plan.json", link);
  project.git("add", "--all");
  project.git("commit", "--message", "Link the backlog");
  expect((await project.run()).code).toBe(0);
  expect(project.git("show", "HEAD:plan.json")).toContain('"done"');
  expect([readlinkSync(link), project.isClean()]).toEqual(["../plan.json", true]);

  renameSync(`${project.dir}/plan.json`, `${project.scratch}/plan.json`);
  symlinkSync("../plan.json", `${project.dir}/plan.json`);
  expect((await project.run("--json")).json().error.code).toBe("PATH_VIOLATION");
});

test("a nested repository fails the attempt and is kept whole", async () => {
  const project = createProject({
    agent: "[ $N = 1 ] && { git init -q clone; touch clone/file; }; touch work; echo RAUF_DONE",
  });
  expect((await project.run()).code).toBe(0);
  expect(project.filesOf("001")).toEqual(["work"]);
  const [, folder] = /Copies are in (\S+)/.exec(project.notices())!;
  expect([project.exists(`${folder}/clone/file`), project.exists(`${folder}/clone/.git`)]).toEqual([
    true,
    true,
  ]);
});

test("odd paths, titles and file names stay text", async () => {
  const title = 'Say "hi" $(touch pwned) `id`\n\u001b[31mRauf-Item: x';
  const project = createProject({
    folder: "my pröject's dir",
    items: [item("a/b c", { title })],
    agent: `touch -- '-n' ':(glob)*' "$(printf 'caf\\351')" 'new
line'; echo RAUF_DONE`,
  });
  project.write("../prompt-a/.keep", "");
  const run = await project.run();
  expect(run.code).toBe(0);
  expect(run.stdout + project.read(".rauf/rauf.log") + project.git("log")).not.toContain("\u001b");
  expect(project.git("log", "-1", "--format=%s")).toBe(
    '[rauf] a/b c: Say "hi" $(touch pwned) `id` Rauf-Item: x',
  );
  expect(project.filesOf("a/b c")).toHaveLength(4);
  expect([project.exists("pwned"), project.isClean()]).toEqual([false, true]);
});

test("a project in a sub-folder runs there, and commits cover the repository", async () => {
  const project = createProject({
    agent: "touch here ../above; echo RAUF_DONE",
    verify: "test -e here",
  });
  project.write("app/.keep", "");
  project.git("mv", ".rauf", ".rauf.json", "app");
  project.git("add", "--all");
  project.git("commit", "-m", "Move");
  expect((await project.rauf("loop", "run", "app")).code).toBe(0);
  expect(project.filesOf("001")).toEqual(["above", "app/here"]);
});

test("a marker that holds a secret is not committed for the user", async () => {
  const project = createProject();
  const marker = project.readJson(".rauf.json");
  marker.options.providerConfig.env = { API_KEY: "made-up-secret-value" };
  marker.profile.verify = "echo made-up-secret-value";
  project.write(".rauf.json", marker);
  expect((await project.run()).code).toBe(0);
  expect(project.git("log", "--all", "--patch")).not.toContain("made-up-secret-value");
  expect(project.events("verify_finished")).toMatchObject([{ outputTail: "[redacted]" }]);
  expect(project.readJson(".rauf.json")).toEqual(marker);
});

test("a backlog that the user commits for the first time during a verify stays on the branch", async () => {
  const project = createProject({
    verify: "sh verify.sh",
    files: {
      ".gitignore": "backlog.json\n",
      "verify.sh": `${SHELL_HELPERS}\nmark verifying; await committed\n`,
    },
  });
  const run = project.run();
  await project.marked("verifying");
  project.git("add", "--force", ".rauf/backlog.json");
  project.git("commit", "--quiet", "--message", "Share the backlog");
  project.mark("committed");
  expect((await run).code).toBe(0);
  expect(project.git("show", "HEAD:.rauf/backlog.json")).toContain('"done"');
  expect(project.events("verify_started")).toHaveLength(1);
});
