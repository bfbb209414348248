import { expect, test } from "vitest";
import { createProject } from "../../tests/support/project.ts";
import { verifyKey } from "./passed-trees.ts";
import { resolvePaths } from "./paths.ts";

test.for([
  [".rauf/backlog.json", true],
  [".rauf/progress.md", true],
  [".rauf/verify.sh", false],
  ["src/main.js", false],
] as const)("a pass outlasts a change of %s: %s", async ([file, outlasts]) => {
  const project = createProject();
  project.write(file, "Changed");
  project.commitAll();
  const keyOf = (commit: string) => verifyKey(resolvePaths(project.dir), commit, "npm test");
  expect((await keyOf("HEAD")) === (await keyOf("HEAD~"))).toBe(outlasts);
});
