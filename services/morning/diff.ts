import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import { readItemCommits } from "../backlog/item-commits.ts";
import { archivedItems } from "../backlog/archive.ts";
import type { BacklogStore } from "../backlog/store.ts";
import { findItem } from "../backlog/transitions.ts";
import { git, tryGit } from "../git/git.ts";
import { changedPaths } from "../git/trees.ts";
import { branchStart } from "../landing/default-branch.ts";
import { requireCheckout } from "../landing/readiness.ts";
import { differsOnlyByManagedText, SHARED_FILES } from "../store/managed-text.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { type ChangeToShow, findChanges, withoutOwnFiles } from "./find-change.ts";

export interface ShownDiff extends Pick<ChangeToShow, "source" | "revision"> {
  files: string[];
  patch: string;
}

/** What an item has changed, or without an id the whole branch. rauf's own files and text are left out. */
export async function readDiffs(store: BacklogStore, id?: string): Promise<ShownDiff[]> {
  const { paths } = store;
  const backlog = store.read();
  const items = [...backlog.items, ...archivedItems(paths)];
  const changes = await (id === undefined
    ? wholeBranch(store)
    : findChanges(paths, findItem({ ...backlog, items }, id)));
  const diffs: ShownDiff[] = [];
  for (const change of changes) diffs.push(await diffOf(paths, change));
  return diffs;
}

/** On a default branch, the work begins with the first item's commit. */
async function wholeBranch(store: BacklogStore): Promise<ChangeToShow[]> {
  const start = await branchStart(requireCheckout(store.paths));
  const [first] = start ? [] : await readItemCommits(store.paths, store.read().items);
  const base = start?.commit.slice(0, 12) ?? (first && `${first.sha.slice(0, 12)}^`);
  return base ? [{ source: "branch", revision: `${base}..HEAD`, base, tree: "HEAD" }] : [];
}

async function diffOf(paths: BacklogPaths, change: ChangeToShow): Promise<ShownDiff> {
  const { top } = requireCheckout(paths);
  const { source, revision, base, tree } = change;
  if (!(await tryGit(top, ["cat-file", "-e", base])).ok) {
    throw new RaufError(
      "GIT_NOT_READY",
      `This clone lacks the commit before ${revision}. Run: git fetch --unshallow`,
    );
  }
  const installed = (await withOnlyOwnText(paths, change)).map(
    (name) => `:(top,exclude,literal)${name}`,
  );
  const pathspecs = ["--", ...withoutOwnFiles(paths), ...installed];
  const [files, patch] = await Promise.all([
    changedPaths(top, base, tree, ...pathspecs),
    git(top, ["diff-tree", "-r", "--patch", "--find-renames", base, tree, ...pathspecs]),
  ]);
  return { source, revision, files, patch };
}

/** The user's files in which all that changed is the block that `install` adds. */
async function withOnlyOwnText(
  paths: BacklogPaths,
  { base, tree }: ChangeToShow,
): Promise<string[]> {
  const { top } = requireCheckout(paths);
  const shared = SHARED_FILES.map(
    (name) => `:(literal)${path.relative(top, path.join(paths.projectPath, name))}`,
  );
  const textAt = async (revision: string, name: string) =>
    (await tryGit(top, ["cat-file", "blob", `${revision}:${name}`])).stdout;
  const own: string[] = [];
  for (const name of await changedPaths(top, base, tree, "--", ...shared)) {
    if (differsOnlyByManagedText(name, await textAt(base, name), await textAt(tree, name)))
      own.push(name);
  }
  return own;
}
