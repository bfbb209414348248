import path from "node:path";
import { isKnownBacklog } from "../../landing/own-files.ts";
import type { Change, Survey } from "../../git/survey.ts";
import { isInside } from "../../system/files.ts";
import { isRuntimeFile } from "../../store/runtime-files.ts";
import type { Slot } from "./slot.ts";

/**
 * Whose a changed path is. `untouchable` paths are left as they are, the `runner`'s are put right,
 * and only `work` belongs to the item.
 */
export type Owner = "untouchable" | "runner" | "work";

export function ownerOfChanges(slot: Slot): (change: Change) => Owner {
  const { paths, top } = slot.repository;
  const isProtected = pathTest(slot.record.protectedPaths);
  return (change) => {
    const file = path.join(top, change.path);
    // What a worktree once had as its own may have landed since, from another item.
    const isUsers = isProtected(change.path) && (slot.inPlace || !change.inHead);
    if (isRuntimeFile(change.path) || isUsers) return "untouchable";
    const isLive = file === paths.backlog || file === paths.marker;
    if (change.deleted && !isLive) return isKnownState(slot, file) ? "runner" : "work";
    if (isLive || isInside(paths.archive, file)) return slot.inPlace ? "untouchable" : "runner";
    // The user may be adding to another backlog while this one runs.
    return slot.inPlace && isKnownBacklog(paths, file) ? "untouchable" : "work";
  };
}

/** All that is in a working tree without being in git. */
export function outsideGit({ changes, ignored }: Survey): string[] {
  return [...ignored, ...changes.filter((change) => change.untracked).map((change) => change.path)];
}

/** Whether a path is one of these, or lies in one that ends with a slash. */
export function pathTest(paths: string[]): (file: string) => boolean {
  const known = new Set(paths);
  return (file) =>
    known.has(file) ||
    [...file.matchAll(/\//g)].some(({ index }) => known.has(file.slice(0, index + 1)));
}

function isKnownState({ repository: { paths } }: Slot, file: string): boolean {
  const folders = [paths.stateDir, path.join(paths.projectPath, ".rauf")];
  return folders.some((folder) => isInside(folder, file));
}
