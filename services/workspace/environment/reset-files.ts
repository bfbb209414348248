import path from "node:path";
import type { Workspace } from "../workspace.ts";
import { checkoutCopy, plainCopy } from "./copy.ts";
import { foldersAbove, isWithin, locatorOf, removeAll, statOf } from "./file-names.ts";
import { BYTECODE } from "./kinds.ts";
import { besideTracked } from "./originals.ts";
import { type EnvironmentRecord, setupStoreOf } from "./record.ts";
import { findLeftovers, restore } from "./restore.ts";
import { listUnignored, type Tracked } from "./tracked.ts";

/** The digest of a path that comes from set-up, and not from the checkout. */
export const FROM_SETUP = "set-up";

export interface ResetRequest {
  tracked: Tracked;
  /** The digest of each path to copy from the checkout. */
  digests: Map<string, string>;
  /** Copied as they are. A change in them is no reason to build again. */
  needed: string[];
  keepOutputs: boolean;
  signal?: AbortSignal;
}

/**
 * Leaves nothing beside the tracked files but the checkout's ignored files and what set-up made.
 * Gives the digest of each of those paths, and whether build output was kept as well.
 */
export async function resetFiles(
  workspace: Workspace,
  record: EnvironmentRecord,
  { tracked, digests, needed, keepOutputs, signal }: ResetRequest,
) {
  const at = locatorOf(workspace.directory);
  const store = locatorOf(setupStoreOf(workspace));
  const made = new Set(besideTracked(store, record.setup?.made ?? [], tracked));
  const aboveMade = new Set([...made].flatMap(foldersAbove));
  const wanted = new Map(
    [...digests].filter(([name]) => !isWithin(made, name) && !aboveMade.has(name)),
  );
  for (const name of made) wanted.set(name, FROM_SETUP);
  const roots = new Set(wanted.keys());

  const known = new Map(record.copies.map((copy) => [copy.name, copy]));
  const rebuildsNothing = new Set([...needed, ...needed.flatMap(foldersAbove)]);
  // A copy looks old, so a build would not notice that the user has changed one of its inputs.
  const keptOutputs =
    keepOutputs &&
    [...roots, ...known.keys()].every(
      (name) => known.get(name)?.digest === wanted.get(name) || rebuildsNothing.has(name),
    );

  const leftovers = findLeftovers(at, tracked, roots);
  const outputs = keptOutputs ? await outputsAmong(workspace, leftovers) : new Set();
  for (const name of leftovers) {
    if (!outputs.has(name) || known.has(name) || rebuildsNothing.has(name))
      await removeAll(at, name);
  }

  const options = { latestMs: record.createdMs, signal };
  const fromSetup = { at: store, copy: plainCopy(store, at, options) };
  const fromCheckout = {
    at: locatorOf(workspace.checkout.top),
    copy: checkoutCopy(workspace, { ...options, roots, verbatim: needed }),
  };
  for (const [name, digest] of wanted) {
    const stats = statOf(at(name));
    const isSame = known.get(name)?.digest === digest && known.get(name)?.inode === stats?.ino;
    if (!isSame) await removeAll(at, name);
    else if (keptOutputs && stats?.isDirectory()) continue;
    await restore(at, name, made.has(name) ? fromSetup : fromCheckout, record.cleanMs);
  }
  return { wanted, keptOutputs };
}

async function outputsAmong(workspace: Workspace, leftovers: string[]): Promise<Set<string>> {
  const candidates = leftovers.filter(
    (name) => !BYTECODE.test(name) && path.basename(name) !== ".git",
  );
  if (candidates.length === 0) return new Set();
  const unignored = (await listUnignored(workspace)).map((name) => name.replace(/\/$/, ""));
  const isUnignored = new Set(unignored);
  return new Set(candidates.filter((name) => !isWithin(isUnignored, name)));
}
