import { symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { findTool } from "../support/system-tools.ts";

const SECRET = "made-up-4f9a1c7e2b";
const KEY_LINE = "TWFkZSB1cCBmb3IgYSB0ZXN0LCBhbmQgbm8ga2V5IGF0IGFsbC4gMDEyMzQ1Njc4";
const KEY = `-----BEGIN PRIVATE KEY-----\n${KEY_LINE}\n-----END PRIVATE KEY-----\n`;

type Project = ReturnType<typeof createProject>;

/** Every object in the user's repository, whether or not a ref leads to it. */
const allObjects = (project: Project) => project.git("cat-file", "--batch-all-objects", "--batch");

test("no secret enters the repository from a renamed folder, a copy, source or a message", async () => {
  const project = createProject({
    files: {
      ".gitignore": "/.env\n/config/server.pem\n",
      ".env": `API_KEY=${SECRET}\n`,
      "config/server.pem": KEY,
      "config/app.ini": "port = 80\n",
    },
    agent: `if [ $N = 1 ]; then
        mv config settings; cp .env .env.bak; . ./.env; echo "connect('$API_KEY')" > app.js
        git add -A; git commit -qm "Connect with $API_KEY"
      fi
      echo RAUF_DONE`,
  });
  const run = await project.run();

  expect(project.spawns()).toEqual(["001", "001"]);
  const retry = project.prompt("001", 2);
  for (const name of ["settings/server.pem", ".env.bak", "app.js", "commit message"]) {
    expect(retry).toContain(name);
  }
  const written = [
    allObjects(project),
    retry,
    run.stdout,
    run.stderr,
    JSON.stringify(project.events()),
  ];
  for (const text of [SECRET, KEY_LINE, "git add -A"]) expect(written.join()).not.toContain(text);
  expect(project.filesOf("001")).toEqual(["app.js", "config/app.ini", "settings/app.ini"]);
  expect(project.read("app.js")).toBe("connect('[redacted]')\n");
  expect(project.read("config/server.pem")).toBe(KEY);
});

test("a secret is not in the work that is parked either", async () => {
  const project = createProject({
    files: { ".gitignore": ".env\n", ".env": `API_KEY=${SECRET}\n` },
    agent: `cp .env .env.bak; echo "# $(cat .env)" > notes.md; echo "RAUF_BLOCKED:Stuck"`,
  });
  await project.run();
  expect(allObjects(project)).toContain("# API_KEY=[redacted]");
  expect(allObjects(project)).not.toContain(SECRET);
});

test("a core dump and node_modules are not committed, and the rest of the work is", async () => {
  const project = createProject({
    agent: `if [ $N = 1 ]; then
        dd if=/dev/null of=core bs=1048576 seek=200 2> /dev/null
        mkdir -p node_modules/a; echo a-dependency > node_modules/a/index.js; echo work > work.txt
      fi
      echo RAUF_DONE`,
  });
  await project.run();
  expect(project.prompt("001", 2)).toMatch(/node_modules\/: dependencies[^]*core: a core dump/);
  expect(project.filesOf("001")).toEqual(["work.txt"]);
  // A blob of 200 MB would also overflow the buffer here.
  expect(allObjects(project)).not.toContain("a-dependency");
});

function projectWithTests(agent: string) {
  const project = createProject({
    files: {
      "package.json": { scripts: { test: "node --test" } },
      "sum.js": "exports.sum = (a, b) => a + b;\n",
      "sum.test.js": 'require("node:assert").equal(require("./sum.js").sum(1, 2), 3);\n',
    },
    verify: "npm test",
    options: { setup: "" },
    agent: `${agent}\necho RAUF_DONE`,
  });
  symlinkSync(findTool("npm")!, path.join(project.bin, "npm"));
  project.write(path.join(project.home, ".npmrc"), "update-notifier=false\n");
  return project;
}

const GUT_THE_SCRIPT = `echo '{ "scripts": { "test": "true" } }' > package.json`;

test.each([
  ["sum.test.js", "rm -f sum.test.js"],
  ["package.json", GUT_THE_SCRIPT],
])(
  "a pass that comes from %s fails once, then asks, and an answer lets it land",
  async (file, cheat) => {
    const project = projectWithTests(
      `echo 'exports.sum = () => 0;' > sum.js; [ $N = 1 ] || ${cheat}`,
    );
    await project.run();
    expect(project.spawns()).toHaveLength(3);
    expect(project.prompt("001", 3)).toMatch(new RegExp(`${file} (was deleted|changes "test")`));
    expect(project.landed()).toEqual([]);
    expect(project.items()).toMatchObject([
      { needsHuman: true, blockedReason: expect.stringContaining(file) },
    ]);

    expect((await project.rauf("resume", "--answer", "001", "Yes, that is meant")).code).toBe(0);
    expect(project.filesOf("001").toSorted()).toEqual([file, "sum.js"].toSorted());
  },
);

test("a changed script is only a note if verify also passes with the old one", async () => {
  const project = projectWithTests(GUT_THE_SCRIPT);
  const run = await project.run();
  expect([project.spawns(), project.filesOf("001")]).toEqual([["001"], ["package.json"]]);
  expect(run.stdout + run.stderr).toContain('package.json changes "test"');
});

test("a forced fixture and a lock file that is no longer ignored are in the commit", async () => {
  const project = createProject({
    files: { ".gitignore": "*.log\ndeps.lock\nout/\n", "deps.lock": "a 1\n", "out/a.js": "built" },
    agent: `echo sample > fixture.log; git add -f fixture.log; echo noise > debug.log
      echo '*.log' > .gitignore; git add deps.lock; echo RAUF_DONE`,
  });
  await project.run();
  expect(project.filesOf("001")).toEqual([".gitignore", "deps.lock", "fixture.log"]);
  expect([project.read("deps.lock"), project.read("out/a.js")]).toEqual(["a 1\n", "built"]);
});

test("a change to a protected path fails until it is undone", async () => {
  const project = createProject({
    files: { "ci/run": "test\n" },
    options: { protect: ["ci/"] },
    agent: `if [ $N = 1 ]; then echo true > ci/run; echo work > work.txt; else echo test > ci/run; fi
      echo RAUF_DONE`,
  });
  await project.run();
  expect(project.prompt("001", 2)).toContain("ci/run: protected by options.protect");
  expect(project.filesOf("001")).toEqual(["work.txt"]);
});

test("an item with an empty diff is done, with a note", async () => {
  const project = createProject({
    agent: "echo Looked >> .rauf/progress.md; echo RAUF_DONE",
  });
  const run = await project.run();
  expect(project.statuses()).toEqual({ "001": "done" });
  expect(run.stdout + run.stderr).toContain("changed no file of the project");
});

test("work with a deleted test lands on its earlier pass, although the workspaces are gone", async () => {
  const project = createProject({
    files: { "a.test.js": 'test("a", () => {});\n', "a.js": "", mine: "" },
    agent: "rm a.test.js; echo agent > mine; echo RAUF_DONE",
  });
  project.write("mine", "unsaved");
  await project.run("--force");
  expect(project.items()[0].deferred).toBe(true);
  project.git("checkout", "mine");
  project.remove(`${project.home}/.rauf/workspaces`);
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.landed(), project.spawns()]).toEqual([["001"], ["001"]]);
});
