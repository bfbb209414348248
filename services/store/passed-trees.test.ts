import { expect, test } from "vitest";
import { createProject } from "../../tests/support/project.ts";
import { verifyKey } from "./passed-trees.ts";
import { resolvePaths } from "./paths.ts";

test.for([
  [".rauf", ".rauf/backlog.json", true],
  [".rauf", ".rauf/progress.md", true],
  [".rauf", ".rauf/verify.sh", false],
  [".rauf", "src/main.js", false],
  ["specs/x", "specs/x/.rauf/progress.md", true],
  ["specs/x", "specs/other.md", false],
  ["specs/x", ".rauf/verify.sh", false],
] as const)(
  "with the backlog in %s, a pass outlasts a change of %s: %s",
  async ([backlog, file, outlasts]) => {
    const project = createProject({ files: { "specs/x/backlog.json": {} } });
    project.write(file, "Changed");
    project.commitAll();
    const keyOf = (commit: string) =>
      verifyKey(resolvePaths(project.dir, backlog), commit, "npm test");
    expect((await keyOf("HEAD")) === (await keyOf("HEAD~"))).toBe(outlasts);
  },
);
