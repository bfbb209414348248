import { expect, test } from "vitest";
import { createProject, item } from "../support/project.ts";
import { createClaudeProject } from "../support/scripted-claude.ts";

const THREE = [item("1"), item("2"), item("3", { dependsOn: ["1"] })];

test("--items runs those items and what they need, and names an id that does not exist", async () => {
  const project = createProject({ items: THREE });
  expect(await project.run("--items", "9")).toMatchObject({ stderr: expect.stringContaining("9") });
  expect(project.spawns()).toEqual([]);
  await project.run("--items", "3");
  expect(project.statuses()).toEqual({ 1: "done", 2: "pending", 3: "done" });
});

test("--max-tokens starts no attempt once they are used", async () => {
  const project = createClaudeProject("say RAUF_DONE", { items: THREE });
  expect((await project.run("--max-tokens", "5")).code).toBe(4);
  expect([project.state().status, project.spawns()]).toEqual(["limit_reached", ["1"]]);
});

test("--max-cost is refused for an agent that reports no cost", async () => {
  const project = createProject();
  const { code, stderr } = await project.run("--max-cost", "1");
  expect([code, stderr, project.spawns()]).toEqual([
    2,
    expect.stringContaining("--iterations"),
    [],
  ]);
});
