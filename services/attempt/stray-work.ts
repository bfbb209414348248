import { cpSync, mkdirSync } from "node:fs";
import path from "node:path";
import { fieldsOf } from "../git/git.ts";
import type { Setting } from "../git/settings.ts";
import { pathTest } from "../git/status.ts";
import { commitAside } from "../git/trees.ts";
import { ownPaths } from "../store/own-paths.ts";
import { setCommitAside } from "../store/set-aside.ts";
import { remove } from "../system/files.ts";
import { gitInClone, type Tip } from "../workspace/evidence.ts";
import { type FileTree, gitOnFiles, indexOf } from "../workspace/workspace.ts";
import { filesToTree } from "./files-to-tree.ts";
import type { Site } from "./site.ts";

interface AttemptTrees {
  itemId: string;
  base: string;
  /** The tree that the agent was given, and the one that it left. */
  given: string;
  left: string;
  gitSettings: Setting[];
}

/** Keeps, under refs, the agent's commits and stashes that its files lack. */
export async function keepStrayWork(site: Site, files: FileTree, tips: Tip[], turn: AttemptTrees) {
  if (tips.length === 0) return [];
  const ask = async (...args: string[]) => (await gitInClone(files, args)).stdout;
  const between = async (from: string, to: string) =>
    fieldsOf(await ask("diff-tree", "-r", "--name-only", "-z", from, to));
  const isOwn = pathTest(ownPaths(site.paths).all);
  const edited = new Set((await between(turn.given, turn.left)).filter((name) => !isOwn(name)));
  const kept: { ref: string; commit: string; where: string }[] = [];

  for (const tip of tips.filter(({ isLoose }) => !isLoose || edited.size === 0)) {
    const base = (await ask("merge-base", turn.base, tip.commit)) || turn.base;
    // A stash has its untracked files in a third parent.
    const untracked = tip.isStash
      ? fieldsOf(await ask("ls-tree", "-r", "--name-only", "-z", `${tip.commit}^3`))
      : [];
    const differing = new Set([...(await between(tip.commit, turn.left)), ...untracked]);
    const touched = [...(await between(base, tip.commit)), ...untracked];
    if (!touched.some((name) => differing.has(name) && !edited.has(name) && !isOwn(name))) continue;
    const commit = await bringOver(
      site,
      files,
      { ...turn, base },
      tip.commit,
      untracked.length > 0,
    );
    if (commit)
      kept.push({
        ref: await setCommitAside(site.paths, turn.itemId, commit),
        commit,
        where: tip.where,
      });
  }
  return kept;
}

/** A fetch would bring any secret along. As files in a folder of their own, they are screened like all work. */
async function bringOver(
  site: Site,
  files: FileTree,
  { base, gitSettings }: AttemptTrees,
  tip: string,
  hasUntracked: boolean,
) {
  const records = path.join(files.records, "stray");
  const copy = { checkout: files.checkout, records, directory: path.join(records, "tree") };
  const into = { directory: copy.directory, index: path.join(records, "clone-index") };
  remove(records);
  mkdirSync(copy.directory, { recursive: true });
  await gitOnFiles(copy, ["read-tree", "--reset", "-u", base]);
  cpSync(indexOf(copy), into.index, { preserveTimestamps: true });
  await gitInClone(files, ["read-tree", "--reset", "-u", tip], { into });
  if (hasUntracked) await gitInClone(files, ["checkout", `${tip}^3`, "--", "."], { into });
  const log = await gitInClone(files, [
    "log",
    "--no-show-signature",
    "--reverse",
    "--first-parent",
    "--format=%B",
    `${base}..${tip}`,
  ]);
  const { tree, messages } = await filesToTree(site, copy, {
    base,
    gitSettings,
    messages: [log.stdout],
  });
  remove(records);
  return tree && commitAside(site.checkout.top, { base, tree }, messages.join(""));
}
