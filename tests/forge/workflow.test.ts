import * as fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { RAUF } from "../support/project.ts";
import { findTool } from "../support/system-tools.ts";
import { projectOnGitea } from "./gitea.ts";
import { program } from "./install.ts";

const page = fs.readFileSync(path.resolve(import.meta.dirname, "../../docs/ci.md"), "utf8");
const workflow = /```yaml\n(.*?)```/s.exec(page)![1];

test("the manual's workflow passes actionlint, which fails a broken one", async () => {
  const lint = (input: string) => execa(program("actionlint"), ["-"], { input, reject: false });
  expect(await lint(workflow)).toMatchObject({ exitCode: 0, stdout: "" });
  expect(await lint(workflow.replace("inputs.item", "inputs.other"))).toMatchObject({
    exitCode: 1,
  });
});

test("its steps carry a question and parked edits from one clone to the next", async () => {
  const project = await projectOnGitea({
    items: [],
    agent: `if [ "$N" = 1 ]; then echo half > work.txt; echo "RAUF_NEEDS_HUMAN:Which colour?"; else echo rest >> work.txt; echo RAUF_DONE; fi`,
  });
  const label = await project.api("POST /labels", { name: "rauf", color: "#ffffff" });
  await project.api("POST /issues", { title: "Paint it", labels: [label.id] });
  fs.symlinkSync(RAUF, path.join(project.bin, "rauf"));
  fs.symlinkSync(findTool("bwrap")!, path.join(project.bin, "bwrap"));
  const { GITEA_TOKEN, ...withoutToken } = project.env;

  async function night(name: string, inputs = { ITEM: "", ANSWER: "" }) {
    const cwd = path.join(project.scratch, name);
    project.git("clone", "--quiet", `${project.page}.git`, cwd);
    for (const step of parse(workflow).jobs.night.steps.slice(-3)) {
      const env = { ...withoutToken, ...inputs, ...(step.env.GH_TOKEN && { GITEA_TOKEN }) };
      await execa("bash", ["-ec", step.run], { cwd, env, extendEnv: false });
    }
  }

  await night("first");
  expect(await project.pulls()).toMatchObject([
    { draft: true, body: expect.stringContaining("Which colour?") },
  ]);

  await night("second", { ITEM: "001", ANSWER: "--blue" });
  expect(project.prompt("001", 2)).toContain("--blue");
  expect(project.read("../second/work.txt")).toBe("half\nrest\n");
  expect(await project.pulls()).toMatchObject([
    { draft: false, body: expect.stringContaining("Closes #1") },
  ]);

  await project.merge(2);
  await night("third");
  expect(await project.pulls()).toHaveLength(1);
  expect(project.spawns()).toHaveLength(2);
});
