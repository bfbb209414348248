import { expect, test } from "vitest";
import { SHELL_HELPERS, until } from "../support/project.ts";
import { createUserProject, STRICT_TOOLS } from "./user-project.ts";

const STAY = `${SHELL_HELPERS}\nsetsid sleep 600 & mark started; sleep 600`;

test.each([
  ["the agent", { agent: STAY }, "auto"],
  ["set-up", { options: { setup: STAY } }, "auto"],
  ["verify", { verify: STAY }, "auto"],
  ["a hook", {}, "auto"],
  ["the strict sandbox", { agent: STAY }, "strict"],
])("all of %s ends when the runner is killed", async (name, options, mode) => {
  const project = createUserProject({ ...options, tools: STRICT_TOOLS });
  if (name === "a hook") project.hook("pre-commit", STAY);
  const run = project.run("--sandbox", mode);
  await until(() => project.hasTold("started"));
  expect(project.processes().length).toBeGreaterThan(3);

  run.kill("SIGKILL");
  await until(() => project.processes().length === 0);
});

test("a stopped agent has time to shut down", async () => {
  const project = createUserProject({
    agent: `trap 'sleep 0.3; mark saved; exit' TERM; mark started; while :; do sleep 0.05; done`,
  });
  const run = project.run();
  await until(() => project.hasTold("started"));
  run.kill("SIGTERM");
  await run;
  expect(project.hasTold("saved")).toBe(true);
});

test.each(["auto", "strict"])(
  "what an agent leaves running is counted and ended: %s",
  async (mode) => {
    const project = createUserProject({
      tools: STRICT_TOOLS,
      agent: `[ $N = 1 ] && exit; [ $N = 3 ] && { echo RAUF_DONE; exit; }
      node -e 'process.on("SIGTERM", () => { fs.writeFileSync(process.env.SCRATCH + "/asked", ""); process.exit(); });
        fs.writeFileSync(process.env.SCRATCH + "/started", ""); setInterval(() => {}, 1000)' &
      await started`,
    });
    expect((await project.run("--sandbox", mode)).exitCode).toBe(0);
    expect(project.told("prompt-001-2")).not.toContain("a command still ran");
    expect(project.told("prompt-001-3")).toContain("a command still ran in the background");
    expect(project.hasTold("asked")).toBe(true);
  },
);
