import path from "node:path";
import type { Workspace } from "../workspace.ts";
import { checkoutCopy, plainCopy } from "./copy.ts";
import { foldersAbove, isWithin, locatorOf, removeAll, statOf } from "./file-names.ts";
import { BYTECODE } from "./kinds.ts";
import type { Needs } from "./needs.ts";
import { besideTracked } from "./originals.ts";
import { type EnvironmentRecord, setupStoreOf } from "./record.ts";
import { findLeftovers, restore } from "./restore.ts";
import { listUnignored } from "./tracked.ts";

/** The digest of a path that comes from set-up, and not from the checkout. */
export const FROM_SETUP = "set-up";

/**
 * Leaves nothing beside the tracked files but the checkout's ignored files and what set-up made.
 * Gives the digest of each of those paths, and whether build output was kept as well.
 */
export async function resetUntracked(
  workspace: Workspace,
  record: EnvironmentRecord,
  { tracked, digests, itemFiles }: Needs,
  { keepOutputs, signal }: { keepOutputs: boolean; signal?: AbortSignal },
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
  const rebuildsNothing = new Set([...itemFiles, ...itemFiles.flatMap(foldersAbove)]);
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
    copy: checkoutCopy(workspace, { ...options, roots, verbatim: itemFiles }),
  };
  for (const [name, digest] of wanted) {
    const stats = statOf(at(name));
    const isSame = known.get(name)?.digest === digest && known.get(name)?.inode === stats?.ino;
    if (!isSame) await removeAll(at, name);
    else if (keptOutputs && stats?.isDirectory()) continue;
    await restore(at, name, made.has(name) ? fromSetup : fromCheckout, record.cleanMs);
  }
  return { roots: wanted, keptOutputs };
}

async function outputsAmong(workspace: Workspace, leftovers: string[]): Promise<Set<string>> {
  const candidates = leftovers.filter(
    (name) => !BYTECODE.test(name) && path.basename(name) !== ".git",
  );
  if (candidates.length === 0) return new Set();
  const unignored = new Set(await listUnignored(workspace));
  return new Set(candidates.filter((name) => !isWithin(unignored, name)));
}
