import { applyEdits, modify } from "jsonc-parser";
import { backlogSchema, type Item } from "../../../schemas/backlog.ts";
import { tryGit } from "../../git/git.ts";
import { withFile } from "../../git/with-file.ts";
import { ownPaths } from "../../store/own-paths.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { parseOwnJson } from "../../system/json-file.ts";

/**
 * The tree, with these items' statuses in its backlog, so that none runs again after the merge.
 * Only those lines change, which keeps the parts from conflicting.
 */
export async function withStatuses(
  paths: BacklogPaths,
  top: string,
  tree: string,
  items: Item[],
): Promise<string> {
  const name = ownPaths(paths).backlog;
  const { stdout: before } = await tryGit(top, ["cat-file", "blob", `${tree}:${name}`]);
  let text = before;
  for (const [index, listed] of (parseOwnJson(before, backlogSchema)?.items ?? []).entries()) {
    const item = items.find(({ id }) => id === listed.id);
    if (!item || item.status === listed.status || item.status === "in_progress") continue;
    for (const field of ["status", "completedAt"] as const) {
      text = applyEdits(text, modify(text, ["items", index, field], item[field] ?? null, {}));
    }
  }
  if (text === before) return tree;
  const changed = await withFile(top, tree, { name, text: `${text}\n`, isStored: true });
  return changed?.tree ?? tree;
}
