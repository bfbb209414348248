import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createProject } from "./support/project.ts";

const proposal = (id: string, fields = {}) => ({
  id,
  type: "feature",
  priority: 2,
  title: `Build ${id}`,
  description: "As the spec says",
  acceptanceCriteria: ["It works"],
  dependsOn: [],
  ...fields,
});
const answer = (...items: object[]) => `echo '${JSON.stringify({ items })}' > rauf-plan.json`;

test("faults go back to the agent, and the corrected plan is shown and added", async () => {
  const { rauf, prompt, items } = createProject({
    files: { "SPEC.md": "Export as CSV." },
    agent: `case $N in
      1) ${answer(proposal("a", { type: "docs" }))};;
      2) ${answer(proposal("a", { dependsOn: ["b"] }), proposal("b", { dependsOn: ["a"] }))};;
      3) ${answer(proposal("a", { dependsOn: ["b", "001"], status: "done" }), proposal("b", { specReferences: ["SPEC.md"] }))};;
    esac`,
  });
  const { code, stdout } = await rauf("backlog", "plan", "SPEC.md", "--yes");
  expect(code).toBe(0);
  expect(prompt("plan", 1)).toMatch(/001: Item 001.*Export as CSV/s);
  expect(prompt("plan", 2)).toContain('Item a: type is "docs". Use "chore".');
  expect(prompt("plan", 3)).toContain('"a" → "b" → "a"');
  expect(stdout).toContain("Stage 1\n  003: Build b\nStage 2\n  002: Build a  after 003, 001\n");
  expect(items().slice(1)).toMatchObject([
    { id: "002", status: "pending", dependsOn: ["003", "001"] },
    { id: "003", specReferences: ["SPEC.md"] },
  ]);
});

test("the agent sees uncommitted files, and what it does stays in its copy", async () => {
  const project = createProject({
    files: { "kept.txt": "committed", ".gitignore": ".env" },
    agent: `cat kept.txt new.txt .env > "$SCRATCH/seen"; pwd > "$SCRATCH/copy"
      echo changed > link; rm -r new.txt .rauf
      git commit -qam Mine; git branch mine; git push origin mine; git config user.name Mine
      ${answer(proposal("a"))}`,
  });
  const { rauf, git, read, dir, scratch } = project;
  project.write("kept.txt", "edited ");
  project.write("new.txt", "untracked");
  project.write(".env", "secret");
  fs.symlinkSync(path.join(dir, "kept.txt"), path.join(dir, "link"));
  const snapshot = () => [
    git("status", "--short", "--ignored"),
    git("show-ref"),
    read(".git/config"),
    read("kept.txt"),
  ];
  const before = snapshot();

  const { json } = await rauf("backlog", "plan", "--goal", "Anything", "--dry-run", "--json");
  expect(json()).toMatchObject({ addedCount: 0, items: [{ title: "Build a" }] });
  expect(read(`${scratch}/seen`)).toBe("edited untracked");
  expect(snapshot()).toEqual(before);
  expect(fs.existsSync(read(`${scratch}/copy`).trim())).toBe(false);

  expect((await rauf("backlog", "plan", "--saved", "--yes", "--json")).json().addedCount).toBe(1);
  expect((await rauf("backlog", "plan", "--saved", "--yes")).code).toBe(2);
  expect(project.spawns()).toHaveLength(1);
});

test.each([
  ["echo Which format", ["--yes"], 1, "no valid plan in 3 attempts", 3],
  ["echo RAUF_BLOCKED: Too vague", ["--yes"], 1, "Too vague", 1],
  ["", [], 2, "no terminal", 0],
])("agent %j with %j adds nothing", async (agent, flags, code, message, starts) => {
  const { rauf, items, spawns } = createProject({ agent });
  const result = await rauf("backlog", "plan", "--goal", "Anything", ...flags);
  expect(result).toMatchObject({ code, stderr: expect.stringContaining(message) });
  expect([items().length, spawns().length]).toEqual([1, starts]);
});

test("Ctrl-C ends the agent and deletes the copy", async () => {
  const project = createProject({
    agent: 'echo "$$ $PWD" > "$SCRATCH/agent"; mark started; await never',
  });
  const { child, finished } = project.start(["backlog", "plan", "--goal", "Anything", "--yes"]);
  await project.marked("started");
  child.kill("SIGINT");
  expect(await finished).toMatchObject({ code: 1, stderr: expect.stringContaining("interrupted") });
  const [pid, copy] = project.read(`${project.scratch}/agent`).trim().split(" ");
  expect(() => process.kill(Number(pid), 0)).toThrow("ESRCH");
  expect(fs.existsSync(copy)).toBe(false);
});
