import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { createSandbox } from "./support/project.ts";
import { createClaudeProject } from "./support/scripted-claude.ts";

test("the demo retries, asks, resumes and builds a working command, whatever git's settings", async () => {
  const sandbox = createSandbox();
  sandbox.write("../home/.gitconfig", "[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n");
  const { code, stdout } = await sandbox.rauf("demo", "a démo");
  expect(code).toBe(0);
  expect(stdout).toMatch(/not a model[^]*got 12\.5[^]*Who pays it\?[^]*--answer 004[^]*6 of 6/);

  const git = (...args: string[]) => sandbox.git("-C", "a démo", ...args);
  expect(git("log", "--format=%s").match(/^\[rauf\] \d+/gm)).toHaveLength(6);
  expect(git("status", "--porcelain")).toBe("");
  const shares = execFileSync(`${sandbox.dir}/a démo/bill`, ["10", "3"], { encoding: "utf8" });
  expect(shares).toBe("3.34\n3.33\n3.33\n");
});

test("the demo runs in parallel, and prints one JSON result", async () => {
  const { code, json } = await createSandbox().rauf("demo", "here", "--parallel", "4", "--json");
  expect([code, json().backlogSummary.done]).toEqual([0, 6]);
});

test("another agent gets the same items, and not the script's solutions", async () => {
  const project = createClaudeProject('[ -e demo-agent.sh ] || say "RAUF_BLOCKED:Not today"');
  const { code, stdout } = await project.rauf("demo", "../demo", "--agent", "claude-cli");
  expect([code, project.spawns()]).toEqual([5, ["001", "002", "003", "004"]]);
  expect(project.prompt("001")).toContain("to_cents");
  expect(stdout).toMatch(/permission prompts off[^]*Not today/);
});

test("the demo touches nothing if its folder is in use or its agent is missing", async () => {
  const sandbox = createSandbox();
  sandbox.write("mine/notes.txt", "mine");
  const inUse = await sandbox.rauf("demo", "mine");
  expect([inUse.code, inUse.stderr]).toEqual([2, expect.stringMatching(/not an empty folder/)]);
  const missing = await sandbox.rauf("demo", "new", "--agent", "claude-cli");
  expect([missing.code, missing.stderr]).toEqual([2, expect.stringMatching(/not found/)]);
  expect([sandbox.exists("mine/.git"), sandbox.exists("new")]).toEqual([false, false]);
});
