import { someOf } from "../../../schemas/text.ts";
import { notice } from "../../attempt/site.ts";
import { fieldsOf, git, tryGit } from "../../git/git.ts";
import { AS_BYTES, pathFrom, pathList, pathTest } from "../../git/status.ts";
import { changedPaths, NO_HOOKS, PATHS_FROM_INPUT, treeOf } from "../../git/trees.ts";
import { currentBranch } from "../../landing/branch.ts";
import { unfinishedOperation } from "../../landing/readiness.ts";
import { ownPaths } from "../../store/own-paths.ts";
import { setCommitAside } from "../../store/set-aside.ts";
import { gitOnFiles } from "../../workspace/workspace.ts";
import type { Settling } from "../effects/run-scope.ts";
import { commitAt, runMovedHeadLast, SIGNATURE, withoutRunsCommits } from "./history.ts";
import { parkWork, setAside } from "./park-work.ts";
import { type Folder, readFiles } from "./read-files.ts";
import type { SlotRecord } from "../../store/format-1.ts";

/** Of this backlog or another. The user may have been adding to one. */
const RAUFS_FILE = /(?:^|\/)(?:\.rauf\/|(?:backlog|\.rauf)\.json$)/;

/** Parks the work that an agent did in the checkout, and then gives the checkout back to the user. */
export async function takeBackCheckout(scope: Settling, record: SlotRecord): Promise<void> {
  const { paths, checkout } = scope;
  const { top, gitDir } = checkout;
  const { itemId, branch, editing } = record;
  const branchRef = `refs/heads/${branch}`;
  const onto = await withoutRunsCommits(top, record);
  const [head, tip] = [await commitAt(top, "HEAD"), await commitAt(top, branchRef)];
  const wasElsewhere = (await currentBranch(top)) !== branch;
  const userHasLeft = wasElsewhere && !(await runMovedHeadLast(top));
  const inCheckout = (...args: string[]) => git(top, [...NO_HOOKS, ...args]);
  const moveBranch = () => inCheckout("update-ref", "-m", SIGNATURE, branchRef, onto);

  if (userHasLeft) {
    const committed = editing && tip !== undefined && tip !== onto;
    const work = committed ? { base: onto, tree: await treeOf(top, tip) } : record.work;
    await parkWork(scope, { ...record, work });
    if (tip !== undefined) await moveBranch();
    return notice(
      scope,
      `You have left ${branch} since item ${itemId} ran, so your files stay as they are.`,
    );
  }

  // Release 1.0 ended an agent's merge with the agent's turn, so a later one is the user's.
  const operation = unfinishedOperation(checkout);
  if (operation && !editing && record.ref === undefined) throw operation;

  const { progress } = ownPaths(paths);
  const counts = ({ path }: { path: string }) => path === progress || !RAUFS_FILE.test(path);
  const folder = { directory: top, gitDir, head };
  const work = await parkWork(scope, record, { ...folder, onto, counts });
  const isInFiles = async (commit: string) =>
    commit === onto || (await tryGit(top, ["merge-base", "--is-ancestor", commit, "HEAD"])).ok;
  if (tip !== undefined && !(await isInFiles(tip))) {
    const ref = await setCommitAside(paths, itemId, tip);
    notice(scope, `Took the agent's commits off ${branch}. See them with: git log ${ref}`);
  }
  await restoreFiles(scope, record, folder, { onto, work, counts });

  if (operation) {
    for (const command of ["rebase", "am", "cherry-pick"]) await tryGit(top, [command, "--quit"]);
  }
  await moveBranch();
  await inCheckout("symbolic-ref", "-m", SIGNATURE, "HEAD", branchRef);
  await inCheckout("reset", "--quiet");
  if (wasElsewhere) notice(scope, `Returned the checkout to ${branch}, which the agent had left.`);
}

/** Makes the files as a commit has them. What is neither that nor the parked work is set aside. */
async function restoreFiles(
  scope: Settling,
  record: SlotRecord,
  folder: Folder,
  {
    onto,
    work = onto,
    counts,
  }: { onto: string; work?: string; counts: (change: { path: string }) => boolean },
): Promise<void> {
  const { top } = scope.checkout;
  const isWork = pathTest(await changedPaths(top, onto, work));
  // Any other new file is not fit for a commit, or appeared after the agent's turn. It stays.
  const { tree, files, isLeftOut } = await readFiles(scope, folder, {
    base: folder.head ?? onto,
    record,
    counts: (change) => counts(change) && (change.kind !== "added" || isWork(change.path)),
  });
  const differences = ["diff-tree", "-r", "--name-only", "-z", onto, tree];
  const changed = fieldsOf(await git(top, differences, AS_BYTES))
    .map(pathFrom)
    .filter((name) => counts(name) && !isLeftOut(name.path));
  if (changed.length === 0) return;

  const isUnsaved = pathTest(await changedPaths(top, work, tree, "--diff-filter=d"));
  const unsaved = changed.map(({ path }) => path).filter(isUnsaved);
  if (unsaved.length > 0) {
    const what = `what was changed in the checkout after the agent's turn: ${someOf(unsaved)}`;
    await setAside(scope, record.itemId, { base: onto, tree }, what);
  }
  const restore = ["--literal-pathspecs", "restore", `--source=${onto}`, "--staged", "--worktree"];
  await gitOnFiles(files, [...restore, ...PATHS_FROM_INPUT], { input: pathList(changed) });
}
