import { mkdirSync } from "node:fs";
import type { Setting } from "../git/settings.ts";
import { listIgnored } from "../git/status.ts";
import { remove } from "../system/files.ts";
import { together } from "../system/together.ts";
import { cloneOf, type Head, listRefs, writeClone } from "./clone.ts";
import { type Refreshed, refreshEnvironment, type RefreshRequest } from "./environment/refresh.ts";
import { unlockFolders } from "./environment/restore.ts";
import { assertRoom } from "./pool.ts";
import { submodulesOf } from "./submodules.ts";
import { type FileTree, gitOnFiles, indexOf, type Workspace } from "./workspace.ts";

export interface Contents {
  head: Head;
  /** What the files and the index hold. */
  tree: string;
  gitSettings: Setting[];
}

/** Makes a workspace hold a tree and the project's environment, and nothing that was left in it. */
export async function resetWorkspace(
  workspace: Workspace,
  contents: Contents,
  request: RefreshRequest,
): Promise<Refreshed> {
  try {
    const [ignored] = await together([
      listIgnored(workspace.checkout.top),
      resetFiles(workspace, contents),
    ]);
    const refreshed = await refreshEnvironment(workspace, ignored, request);
    if (refreshed.setupFailure) assertRoom(workspace);
    return refreshed;
  } catch (error) {
    assertRoom(workspace);
    throw error;
  }
}

/** The same for the tracked files and the repository alone. */
export async function resetFiles(
  files: FileTree,
  { head, tree, gitSettings }: Contents,
): Promise<void> {
  mkdirSync(files.directory, { recursive: true });
  mkdirSync(files.records, { recursive: true });
  const [refs] = await together([listRefs(files.checkout), checkOut(files, tree)]);
  writeClone(files, head, refs, gitSettings);
  for (const { commit, gitSettings: own, ...submodule } of await submodulesOf(files)) {
    await resetFiles(submodule, { head: { commit }, tree: commit, gitSettings: own });
    await gitOnFiles(submodule, ["clean", "-ffdq"]);
  }
}

async function checkOut(files: FileTree, tree: string): Promise<void> {
  const tryOnce = async () => {
    for (const leftover of [`${indexOf(files)}.lock`, cloneOf(files)]) remove(leftover);
    await gitOnFiles(files, ["read-tree", "--reset", "-u", tree]);
  };
  // A folder that may not be written, or an index that a crash has damaged.
  await tryOnce().catch(async () => {
    await unlockFolders(files);
    remove(indexOf(files));
    await tryOnce();
  });
}
