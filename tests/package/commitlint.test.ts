import * as fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { installPinned } from "../../scripts/install-pinned.ts";
import { createProject, item } from "../support/project.ts";

const FOLDER = path.resolve(import.meta.dirname, "../../.cache/commitlint");
const VERSION = "21.3.0";
const TITLES = [
  "Add Dark Mode To The Settings Page.",
  "API RETURNS 500",
  "OAuth Login",
  "Ändere die Überschrift",
  "支持中文标题",
  `Make ${"a very long title ".repeat(12)}end`,
  "X".repeat(150),
  "fix: Already prefixed!",
  "...",
];

test("commitlint with config-conventional accepts every commit of a run, a rework and a reject", async () => {
  await installPinned(
    FOLDER,
    { "@commitlint/cli": VERSION, "@commitlint/config-conventional": VERSION },
    [],
  );
  const types = ["feature", "bug", "bugfix", "refactor", "chore", "test"];
  const project = createProject({
    items: TITLES.map((title, index) => item(`00${index}`, { title, type: types[index % 6] })),
    files: {
      ".gitignore": "node_modules\n",
      // Without this, commitlint would not read a revert at all.
      ".commitlintrc.json": { extends: ["@commitlint/config-conventional"], defaultIgnores: false },
    },
    agent: `echo $N > $ID.txt; git add --all
git commit --quiet --no-verify -m "WIP. Fixes #3" -m "${"A long line of the agent. ".repeat(20)}https://example.com/${"x".repeat(200)}"
echo "RAUF_SUMMARY: ${"A long summary. ".repeat(25)}"; echo RAUF_DONE`,
  });
  fs.cpSync(path.join(FOLDER, "node_modules"), path.join(project.dir, "node_modules"), {
    recursive: true,
    verbatimSymlinks: true,
  });
  project.hook("commit-msg", 'node_modules/.bin/commitlint --edit "$1"');
  project.write(".rauf/progress.md", "# Progress\n\nNot committed yet.\n");

  expect(await project.run()).toMatchObject({ code: 0 });
  await project.rauf("rework", "000", "Once more");
  expect(await project.rauf("resume")).toMatchObject({ code: 0 });
  expect(await project.rauf("reject", "005", "A long reason. ".repeat(20), "--yes")).toMatchObject({
    code: 0,
  });

  expect(project.spawns()).toHaveLength(TITLES.length + 1);
  expect(project.landed()).toHaveLength(TITLES.length + 2);
  expect(project.git("log", "--format=%s")).toContain("chore: record the backlog");
  const options = { cwd: project.dir, env: project.env, extendEnv: false };
  const { stdout } = await execa(
    "node_modules/.bin/commitlint",
    ["--from=main", "--verbose", "--strict"],
    options,
  );
  expect(stdout.match(/found 0 problems, 0 warnings/g)).toHaveLength(
    Number(project.git("rev-list", "--count", "main..")),
  );
});
