import { backlogSchema, type Item } from "../../../schemas/backlog.ts";
import { tryGit } from "../../git/git.ts";
import { pathTest } from "../../git/status.ts";
import { changedPaths } from "../../git/trees.ts";
import { ownPaths } from "../../store/own-paths.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { parseOwnJson } from "../../system/json-file.ts";

/** The items as a commit has them. None, if it has no backlog that can be read. */
export async function committedItems(paths: BacklogPaths, revision: string): Promise<Item[]> {
  const file = `${revision}:${ownPaths(paths).backlog}`;
  const { stdout } = await tryGit(paths.projectPath, ["cat-file", "blob", file]);
  return parseOwnJson(stdout, backlogSchema)?.items ?? [];
}

/** Gives a function that says which done items one of these commits has reopened, as it changed the project. */
export function reopenedBy(paths: BacklogPaths, shas: string[]) {
  const log = [
    "--literal-pathspecs",
    "log",
    "--no-walk",
    "--stdin",
    "--no-show-signature",
    "--format=%H",
  ];
  const isOwn = pathTest(ownPaths(paths).all);
  let touching: string | undefined;
  return async (sha: string): Promise<Item[]> => {
    // Most reverts have nothing to do with rauf, so git is asked about all of them at once.
    const input = `${shas.join("\n")}\n`;
    touching ??= (await tryGit(paths.projectPath, [...log, "--", paths.backlog], { input })).stdout;
    const before = touching.includes(sha) ? await committedItems(paths, `${sha}^`) : [];
    if (before.length === 0) return [];
    if ((await changedPaths(paths.checkout?.top ?? paths.projectPath, `${sha}^`, sha)).every(isOwn))
      return [];
    const after = await committedItems(paths, sha);
    const open = new Set(after.flatMap(({ id, status }) => (status === "done" ? [] : id)));
    return before.filter(
      ({ id, status, completedAt }) => status === "done" && completedAt && open.has(id),
    );
  };
}
