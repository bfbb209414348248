import { readPrivateFiles } from "../checks/files/private-files.ts";
import { screenFiles } from "../checks/screen-files.ts";
import { isOn, type Setting } from "../git/settings.ts";
import { pathTest } from "../git/status.ts";
import { ownPaths } from "../store/own-paths.ts";
import { isRuntimeFile } from "../store/runtime-files.ts";
import { together } from "../system/together.ts";
import { type Change, listChanges, stage } from "../workspace/changes.ts";
import { type FileTree, gitOnFiles } from "../workspace/workspace.ts";
import type { Site } from "./site.ts";

interface TreeRequest {
  base: string;
  gitSettings: Setting[];
  /** Text that is to go into a commit's message. */
  messages?: string[];
  /** By default every change counts. */
  counts?: (change: Change) => boolean;
}

/**
 * Makes a tree in the user's repository of a workspace's files. What must be in no commit is left
 * out before git hashes it, so it does not reach the repository at all.
 */
export async function filesToTree(
  { paths, checkout, settings: { secrets } }: Site,
  files: FileTree,
  request: TreeRequest,
) {
  const { base, gitSettings, messages = [], counts = () => true } = request;
  const own = ownPaths(paths);
  const isOwn = pathTest(own.all);
  const [all, user] = await together([
    listChanges(files, { ignoresCase: isOn(gitSettings, "core.ignorecase") }),
    readPrivateFiles(checkout),
  ]);
  const changes = all.filter((change) => !isRuntimeFile(change.path) && counts(change));
  const isWork = ({ path, kind }: Change) =>
    !isOwn(path) || (path === own.progress && kind !== "deleted");
  const work = changes.filter(isWork);
  const written = work
    .filter(({ kind }) => kind !== "deleted")
    .map(({ path, kind, forced = false }) => ({ path, isNew: kind === "added", forced }));
  const screened = await screenFiles({
    checkout,
    directory: files.directory,
    base,
    files: written,
    user,
    messages,
    secrets,
  });
  const isHeldBack = pathTest(screened.heldBack.map(({ path }) => path));
  const staged = work.filter(({ path }) => !isHeldBack(path));
  const refusal = await stage(files, staged);
  return {
    /** Absent if nothing has changed. */
    tree: staged.length > 0 ? await gitOnFiles(files, ["write-tree"]) : undefined,
    staged: staged.map(({ path }) => path),
    ownEdits: changes.filter((change) => !isWork(change)).map(({ path }) => path),
    ...screened,
    problems: [...screened.problems, ...(refusal ? [`git refuses a file: ${refusal}`] : [])],
  };
}
