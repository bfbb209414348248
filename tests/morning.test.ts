import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { afterNight } from "./support/morning.ts";
import { createProject, createSandbox, item, SHELL_HELPERS } from "./support/project.ts";

test("diff shows an item, its parked work or the branch, and none of rauf's files", async () => {
  const project = await afterNight({
    agent:
      'printf "$ID\\033[2J\\n" > "$ID.txt"; echo Note >> .rauf/progress.md; [ $ID = 003 ] && echo RAUF_BLOCKED:No || echo RAUF_DONE',
  });
  project.add("003");
  await project.run();
  expect((await project.rauf("diff", "002")).stdout).toMatch(
    /^Landed as \w+ · 1 file\n[^]*\+002\n$/,
  );
  expect((await project.json("diff", "003")).changes).toMatchObject([
    { source: "parked", files: ["003.txt"] },
  ]);
  expect((await project.json("diff")).changes).toMatchObject([{ files: ["001.txt", "002.txt"] }]);
});

test("reject asks, naming the dependents, and lands a verified revert beside the user's edits", async () => {
  const project = await afterNight({ files: { "mine.txt": "" } });
  const landed = project.commitOf("001");
  project.write("mine.txt", "Unsaved");
  expect((await project.rauf("reject", "001")).stderr).toMatch(
    /depend on it, and stay: 002.*--yes/,
  );
  expect(await project.json("reject", "001", "Not wanted", "--yes")).toMatchObject({
    verified: true,
    dependents: ["002"],
  });
  expect([project.exists("001.txt"), project.exists("002.txt")]).toEqual([false, true]);
  expect(project.git("status", "--porcelain")).toBe(" M mine.txt");
  expect(project.git("rev-parse", ...project.refs("rejected"))).toBe(landed);
  expect((await project.json("report")).items[0]).toMatchObject({
    outcome: "rejected",
    reason: "Not wanted",
  });
  expect((await project.rauf("reject", "001", "--yes")).stderr).toContain("rejected already");
  project.git("revert", "--no-edit", "HEAD");
  expect(await project.outcomes()).toEqual({ "001": "done", "002": "done" });
});

test.each([
  [
    "fails verify",
    { verify: "[ ! -e 002.txt ] || cat 001.txt" },
    /does not pass without item 001[^]*No such file/,
  ],
  [
    "conflicts",
    { agent: "echo $ID > same.txt; echo RAUF_DONE" },
    /Later commits build on item 001 in same.txt/,
  ],
])("a revert that %s changes nothing", async (_name, options, message) => {
  const project = await afterNight(options);
  const head = project.git("rev-parse", "HEAD");
  expect((await project.rauf("reject", "001", "--yes")).stderr).toMatch(message);
  expect([project.git("rev-parse", "HEAD"), project.isClean()]).toEqual([head, true]);
});

test("a reject that is killed between the files and the branch is completed by the next run", async () => {
  const project = await afterNight();
  const tools = project.env.PATH.split(":")[1];
  project.write(
    path.join(project.bin, "git"),
    `#!/bin/sh\n${SHELL_HELPERS}\ncase "$*" in *"rauf: land"*) once kill && { kill -9 $PPID; exit 1; };; esac\nexec ${tools}/git "$@"\n`,
  );
  expect((await project.rauf("reject", "002", "--yes")).code).toBeNull();
  expect(project.exists("002.txt")).toBe(false);
  expect((await project.run()).code).toBe(0);
  expect(await project.outcomes()).toEqual({ "001": "done", "002": "rejected" });
  expect([project.spawns().length, project.isClean()]).toEqual([2, true]);
});

test("rework gives the next agent all new feedback and the commit, and the report has both commits", async () => {
  const project = await afterNight({
    items: [item("001")],
    agent: "echo $N > try-$N.txt; echo RAUF_DONE",
  });
  const first = project.commitOf("001");
  await project.rauf("rework", "001", "Rename it");
  await project.rauf("rework", "001", "Test it");
  await project.rauf("resume");
  expect(project.prompt("001", 2)).toMatch(new RegExp(`git show ${first}[^]*Rename it\n\nTest it`));
  expect((await project.json("report")).items).toMatchObject([
    {
      earlierCommits: [first],
      commitSha: project.commitOf("001"),
      files: ["try-1.txt", "try-2.txt"],
    },
  ]);
  await project.rauf("rework", "001", "Document it");
  await project.rauf("resume");
  expect(project.prompt("001", 3)).not.toContain("Rename it");
  await project.rauf("reject", "001", "--yes");
  expect(project.git("ls-files", "*.txt")).toBe("");
});

test("the report leads with what needs a human, and shows the error that a long stack follows", async () => {
  const project = createProject({
    items: [item("fine"), item("noted"), item("broken"), item("asks")],
    files: {
      ".gitignore": "local.cfg\n",
      "check.sh":
        'seq 3000; echo "TypeError: the cause, $API_TOKEN"; seq -f "    at frame (file.js:%g:1)" 500; exit 1',
    },
    verify: "[ ! -e broken.txt ] || sh check.sh",
    agent: `echo > $ID.txt; [ $ID != noted ] || echo > local.cfg; echo "RAUF_SUMMARY: Wrote $ID"
[ $ID = asks ] && echo "RAUF_NEEDS_HUMAN:Which?" || echo RAUF_DONE`,
  });
  const env = { API_TOKEN: "made-up-secret-value" };
  const run = await project.start(["loop", "run", "--retries", "2"], { env }).finished;
  expect(run.stdout).toMatch(/│ TypeError: the cause[^]*Check before you merge[^]*local\.cfg/);
  expect(project.prompt("broken", 2)).toContain("TypeError: the cause");
  const order =
    /Which\?[^]*TypeError: the cause[^]*Check before[^]*local\.cfg[^]*Done \(2\)[^]*Wrote fine[^]*1 file: fine\.txt/;
  expect((await project.rauf("report")).stdout).toMatch(order);
  expect((await project.rauf("report", "--markdown")).stdout).toMatch(order);
  expect((await project.rauf("log", "--item", "broken")).stdout).toMatch(
    /\n1\n2\n[^]*the cause, \[redacted\][^]*file.js:500:1/,
  );
});

test("a local installation, its run and its update leave nothing of rauf's in git", async () => {
  const sandbox = createSandbox();
  sandbox.write("AGENTS.md", "Mine\n");
  sandbox.write(".prettierrc", "{}\n");
  sandbox.git("add", "--all");
  sandbox.git("commit", "--quiet", "--message", "Start");
  sandbox.write(
    "../bin/agent",
    "#!/bin/sh\ncat > /dev/null; echo > new.txt; echo Note >> .rauf/progress.md; echo RAUF_DONE\n",
  );
  await sandbox.rauf("install", "--local", "--test-cmd", "sh .rauf/check.sh");
  sandbox.write(
    ".rauf/check.sh",
    "grep rauf .prettierignore && test ! -e .rauf.json && test ! -e .rauf/backlog.json\n",
  );
  const marker = sandbox.readJson(".rauf.json");
  sandbox.write(".rauf.json", {
    ...marker,
    options: { provider: "generic-cli", providerConfig: { binary: "agent" } },
  });
  await sandbox.rauf("update");
  await sandbox.rauf("backlog", "add", "--title", "First");
  expect((await sandbox.rauf("loop", "run")).code).toBe(0);
  expect(sandbox.git("log", "--name-only", "--format=%s", "main..")).toBe(
    "[rauf] 001: First\n\nnew.txt",
  );
  expect([sandbox.git("status", "--porcelain"), sandbox.read(".rauf/progress.md")]).toEqual([
    "",
    expect.stringContaining("Note\n"),
  ]);
  expect((await createProject().rauf("install", "--local")).stderr).toContain("rm -r --cached");
});

test("uninstall parks what a crashed run's workspace holds, and removes the workspaces", async () => {
  const project = createProject({
    agent: "mkdir locked; echo > locked/half.txt; chmod 555 locked; mark working; await never",
  });
  await project.crashAt("working");
  expect((await project.rauf("uninstall", "--yes")).code).toBe(0);
  expect(project.git("show", "--name-only", "--format=", ...project.refs())).toBe(
    "locked/half.txt",
  );
  expect(fs.readdirSync(path.join(project.home, ".rauf/workspaces"))).toEqual([]);
});
