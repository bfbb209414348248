import { expect, test } from "vitest";
import { createProject, createSandbox, item } from "./support/project.ts";

const found = (result, status: string) =>
  result
    .json()
    .checks.filter((check) => check.status === status)
    .map(({ subject, message }) => `${subject}: ${message}`);

test("agents lists every agent and what it lacks, also outside a project", async () => {
  const sandbox = createSandbox();
  sandbox.write("../bin/codex", "#!/bin/sh\n");
  const result = await sandbox.rauf("agents", "--json");
  expect(result.code).toBe(0);
  const { agents } = result.json();
  expect(agents.filter(({ available }) => available)).toMatchObject([
    { id: "codex", displayName: "Codex", binaryName: "codex" },
  ]);
  expect(agents).toHaveLength(8);
  expect(agents[0]).toMatchObject({
    id: "claude-cli",
    detail: expect.stringContaining("npm install"),
  });
});

test("doctor passes a sound project, and runs the verify command only when asked", async () => {
  const project = createProject({ verify: "touch ../verified; echo Two tests fail; exit 3" });
  const result = await project.rauf("doctor");
  expect(result).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Ready: rauf loop run ."),
  });
  expect(project.exists("../verified")).toBe(false);
  expect(found(await project.rauf("doctor", "--run-verify", "--json"), "problem")).toEqual([
    expect.stringMatching(/^verify: .*exited with code 3.*\nTwo tests fail/),
  ]);
});

test("doctor names every problem at once, each with its fix", async () => {
  const items = [
    item("001", { provider: "codex" }),
    item("002", { provider: "cursor", dependsOn: ["009"] }),
  ];
  const project = createProject({ items, verify: "no-such-tool test", files: { "mine.txt": "" } });
  project.write("mine.txt", "Unsaved");
  const result = await project.rauf("doctor", "--json");
  expect(result.code).toBe(1);
  expect(found(result, "problem")).toEqual([
    expect.stringMatching(/^git: .*mine\.txt.*git commit/s),
    expect.stringMatching(/^backlog: .*009/s),
    expect.stringMatching(/^agent: .*npm install -g @openai\/codex/),
    expect.stringMatching(/^agent: .*"cursor"/),
    expect.stringMatching(/^verify: .*no-such-tool.*profile\.verify/),
  ]);
  expect(project.git("status", "--porcelain")).toBe(" M mine.txt");
});

test("doctor tells a live run from one that was cut short, and blames neither's edits on the user", async () => {
  const project = createProject({ agent: "echo half > edit.txt; mark started; await never" });
  const run = project.start(["loop", "run", "."]);
  await project.marked("started");
  expect(found(await project.rauf("doctor", "--json"), "problem")).toEqual([
    expect.stringMatching(/^lock: .*rauf loop stop/s),
  ]);
  run.child.kill("SIGKILL");
  await run.finished;
  const result = await project.rauf("doctor", "--json");
  expect(result.code).toBe(0);
  expect(found(result, "warning")).toContainEqual(expect.stringMatching(/^lock: .*rauf resume/));
});

test("doctor does not say Ready when every open item is blocked or waits", async () => {
  const items = [item("001", { status: "blocked" }), item("002", { dependsOn: ["001"] })];
  expect((await createProject({ items }).rauf("doctor")).stdout).toContain("no item can run");
});
