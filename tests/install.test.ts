import { expect, test } from "vitest";
import { createSandbox } from "./support/project.ts";

function sandboxWithAgent() {
  const sandbox = createSandbox();
  const args = ["-c", 'echo done > "$RAUF_ITEM_ID.txt"; echo RAUF_DONE'];
  sandbox.write("../home/.rauf/config.json", {
    defaultProvider: "generic-cli",
    providers: { "generic-cli": { binary: "sh", args } },
  });
  return sandbox;
}

test("in a new repository, install, add and run need no step between", async () => {
  const sandbox = sandboxWithAgent();
  expect((await sandbox.rauf("install", ".")).stderr).toMatch(/no verify command/);
  await sandbox.rauf("backlog", "add", ".", "--title", "First");
  expect(await sandbox.rauf("loop", "run", ".")).toMatchObject({ code: 0, stderr: "" });
  expect(sandbox.git("log", "--format=%s")).toMatch(/^\[rauf\] 001: First\nrauf: [^\n]+$/);
  expect(sandbox.git("status", "--porcelain")).toBe("");
});

test("a run commits rauf's blocks in files of the user's, however those are saved", async () => {
  const sandbox = sandboxWithAgent();
  sandbox.write("CLAUDE.md", "\uFEFF# Café\r\n\r\nMine");
  sandbox.write(".gitignore", "dist");
  sandbox.write("biome.json", '{\n\t"linter": {}\n}\n');
  sandbox.git("add", "--all");
  sandbox.git("commit", "--message", "Mine");
  await sandbox.rauf("install", "--test-cmd", "test -f 001.txt");
  await sandbox.rauf("backlog", "add", "--title", "First");
  expect((await sandbox.rauf("loop", "run")).code).toBe(0);

  expect((await sandbox.rauf("update", "--check")).code).toBe(0);
  sandbox.write(".rauf.json", { ...sandbox.readJson(".rauf.json"), profile: { verify: "make" } });
  const check = await sandbox.rauf("update", "--check", "--json");
  expect([check.code, check.json().stale]).toEqual([1, true]);
  expect((await sandbox.rauf("uninstall")).code).toBe(2);
  expect((await sandbox.rauf("uninstall", "--yes")).code).toBe(0);
  expect(sandbox.git("diff", "main", "--", "CLAUDE.md", ".gitignore", "biome.json")).toBe("");
});

test("init with a seed gives a project that a loop finishes", async () => {
  const sandbox = sandboxWithAgent();
  sandbox.write("TODO.md", "- [ ] One\n- [x] Old\n- [ ] Two\n");
  const flags = ["--stack", "node", "--test-cmd", "node --test", "--seed", "TODO.md", "--json"];
  expect((await sandbox.rauf("init", "My Shöp", ...flags)).json()).toMatchObject({
    itemCount: 2,
    warnings: [],
  });
  expect(sandbox.readJson("My Shöp/package.json").name).toBe("my-shop");
  expect((await sandbox.rauf("loop", "run", "My Shöp", "--json")).json().completedCount).toBe(2);
});

test("init commits none of the user's files, and refuses before it writes", async () => {
  const sandbox = sandboxWithAgent();
  const bad = await sandbox.rauf("init", "new", "--seed", "missing.md");
  expect([bad.code, sandbox.exists("new")]).toEqual([2, false]);

  sandbox.write("part/notes.txt", "mine");
  sandbox.git("add", "part");
  expect((await sandbox.rauf("init", "part")).stderr).toMatch(/rauf install part/);
  sandbox.git("rm", "-rf", "part");

  sandbox.write("README.md", "mine");
  sandbox.git("add", "README.md");
  expect((await sandbox.rauf("init", "--stack", "go")).stderr).toMatch(/Commit them/);
  expect(sandbox.git("status", "--porcelain")).toBe("A  README.md");
  expect(sandbox.read("README.md")).toBe("mine");
  expect((await sandbox.rauf("init", "--json")).json().error.code).toBe("ALREADY_INSTALLED");
});

test("an imported plan runs in parallel without a task starting before its turn", async () => {
  const sandbox = createSandbox();
  const needs = "case $RAUF_ITEM_ID in 002|003) ls 001.txt;; 004) ls 002.txt 003.txt;; esac";
  const args = ["-c", `${needs} && echo done > "$RAUF_ITEM_ID.txt" && echo RAUF_DONE`];
  sandbox.write("../home/.rauf/config.json", {
    defaultProvider: "generic-cli",
    providers: { "generic-cli": { binary: "sh", args } },
  });
  sandbox.write("../tasks.md", "- [ ] T001 A\n- [ ] T002 [P] B\n- [ ] T003 [P] C\n- [ ] T004 D\n");
  await sandbox.rauf("install", "--test-cmd", "true");
  await sandbox.rauf("backlog", "import", "../tasks.md");
  const run = await sandbox.rauf("loop", "run", "--parallel", "4", "--retries", "1", "--json");
  expect(run.json().completedCount).toBe(4);
});
