import type { Stats } from "node:fs";
import { toText } from "../../git/status.ts";

import type { FileTree } from "../workspace.ts";
import type { Copy } from "./copy.ts";
import {
  foldersAbove,
  type Locator,
  locatorOf,
  makeWritable,
  namesIn,
  removeAll,
  statOf,
  takeTurns,
  walk,
} from "./file-names.ts";
import type { Tracked } from "./tracked.ts";

/** Where a path of the workspace's environment comes from. */
export interface Source {
  at: Locator;
  copy: Copy;
}

/**
 * The topmost paths in the workspace that are neither tracked nor among `roots`. git would miss
 * some, such as a `.git` in a tracked folder. The folders on the way are made writable.
 */
export function findLeftovers(at: Locator, tracked: Tracked, roots: Set<string>): string[] {
  const aboveRoots = new Set([...roots].flatMap(foldersAbove));
  let spellings: Map<string, string> | undefined;
  // A disk that ignores case may spell a tracked name in its own way.
  const trackedSpelling = (name: string) => {
    spellings ??= new Map([...tracked.files, ...tracked.folders].map((one) => [fold(one), one]));
    const other = spellings.get(fold(name));
    return other !== undefined && statOf(at(other))?.ino === statOf(at(name))?.ino ? other : name;
  };
  const isKnown = (name: string) =>
    tracked.files.has(name) || tracked.folders.has(name) || roots.has(name);

  const search = (listed: string): string[] => {
    const name = listed === "" || isKnown(listed) ? listed : trackedSpelling(listed);
    if (tracked.files.has(name) || roots.has(name)) return [];
    const stats = statOf(at(name));
    const isOnTheWay = name === "" || tracked.folders.has(name) || aboveRoots.has(name);
    if (!isOnTheWay || !stats?.isDirectory()) return [name];
    makeWritable(at(name), stats);
    return namesIn(at, name).flatMap(search);
  };
  return search("");
}

/**
 * Makes a copy equal to its source again, by looking only at what has changed since `cleanMs`. It
 * goes by the time of the inode's change, which no program can set.
 */
export async function restore(at: Locator, root: string, source: Source, cleanMs: number) {
  const restoreEach = async (names: string[], hasFolderChanged: boolean) => {
    for (const name of names) {
      const stats = statOf(at(name));
      const hasChanged = !stats || stats.ctimeMs > cleanMs;
      // A folder that was moved here has changed, as has its parent, but its files have not.
      const isRepairable = () =>
        !hasFolderChanged && stats?.isDirectory() && statOf(source.at(name))?.isDirectory();
      if (hasChanged && !isRepairable()) {
        await removeAll(at, name);
        await source.copy(name);
      } else if (stats?.isDirectory()) await restoreFolder(name, stats, hasChanged);
    }
  };
  const restoreFolder = async (folder: string, stats: Stats, hasChanged: boolean) => {
    await takeTurns();
    if (!hasChanged) return restoreEach(namesIn(at, folder), false);
    makeWritable(at(folder), stats);
    const wanted = new Set(namesIn(source.at, folder));
    for (const name of namesIn(at, folder)) if (!wanted.has(name)) await removeAll(at, name);
    await restoreEach([...wanted], true);
  };
  await restoreEach([root], false);
}

/** Makes every folder writable, for when git could not replace a file in one. */
export function unlockFolders({ directory }: FileTree): Promise<void> {
  const at = locatorOf(directory);
  return walk(at, [""], (name, stats) => {
    if (stats.isDirectory()) makeWritable(at(name), stats);
    return true;
  });
}

function fold(name: string): string {
  return toText(name).normalize().toLowerCase();
}
