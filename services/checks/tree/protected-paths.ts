import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Checkout } from "../../git/checkout.ts";
import { fieldsOf } from "../../git/git.ts";
import type { Patch } from "../../git/trees.ts";
import { remove } from "../../system/files.ts";
import { gitOnFiles } from "../../workspace/workspace.ts";
import type { Diff } from "./diff.ts";

/** The changed paths that `protect` matches, read as a `.gitignore` in the project's folder. */
export async function protectedPaths(
  { checkout, work, protect }: { checkout: Checkout; work: Patch; protect: string[] },
  { project, changed }: Diff,
): Promise<string[]> {
  if (protect.length === 0) return [];

  // Only `ls-files` matches such patterns without the repository's own, and it needs an index.
  const scratch = mkdtempSync(path.join(tmpdir(), "rauf-protect-"));
  const files = { checkout, directory: scratch, records: scratch };
  const list = ["ls-files", "-z", "--cached", "--ignored", "--exclude-from=patterns"];
  const matched = new Set<string>();
  try {
    writeFileSync(path.join(scratch, "patterns"), protect.join("\n"));
    for (const tree of [work.base, work.tree]) {
      await gitOnFiles(files, ["read-tree", project === "." ? tree : `${tree}:${project}`]);
      for (const name of fieldsOf(await gitOnFiles(files, list))) {
        matched.add(path.join(project, name));
      }
    }
  } finally {
    remove(scratch);
  }
  return changed.filter((name) => matched.has(name));
}
