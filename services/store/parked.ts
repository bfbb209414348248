// All work has a ref from the moment that it is a tree, and its item names that ref.
import { randomUUID } from "node:crypto";
import type { Item } from "../../schemas/backlog.ts";
import { oneLine } from "../../schemas/text.ts";
import { type Work, type WorkFacts, workFactsSchema } from "../../schemas/work.ts";
import { git } from "../git/git.ts";
import { commitAside, deleteRefs, type Patch, setRef } from "../git/trees.ts";
import { parseOwnJson } from "../system/json-file.ts";
import { checksum, safeName } from "../system/safe-name.ts";
import type { BacklogPaths } from "./paths.ts";
import { setCommitAside } from "./set-aside.ts";

/** Names sort by age. No two checkouts or branches can arrive at the same. */
export function newWorkRef(paths: BacklogPaths, itemId: string): string {
  return `${folderOf(paths)}/${safeName(itemId)}/${Date.now().toString(36)}-${randomUUID().slice(0, 6)}`;
}

/** Holds the commit that the merge queue has made of some work. */
export function queuedRefOf({ ref }: Pick<Work, "ref">): string {
  return ref.replace("/parked/", "/queued/");
}

export async function saveWork(
  paths: BacklogPaths,
  ref: string,
  patch: Patch,
  known: WorkFacts,
): Promise<Work> {
  const facts = workFactsSchema.parse(known);
  const message = `${oneLine(`Parked work of item ${facts.itemId}`)}\n\nRauf-Parked: ${JSON.stringify(facts)}`;
  const commit = await commitAside(paths.projectPath, patch, message);
  await setRef(paths.projectPath, ref, commit);
  return { ...facts, base: patch.base, tree: patch.tree, commit, ref };
}

/** All of the backlog's parked work, or that of one id. Oldest first for each item. */
export async function listParked(paths: BacklogPaths, itemId?: string): Promise<Work[]> {
  if (!paths.checkout) return [];
  const lines = await git(paths.checkout.top, [
    "for-each-ref",
    "--sort=version:refname",
    "--format=%(refname) %(objectname) %(parent) %(tree) %(trailers:key=Rauf-Parked,valueonly)",
    itemId === undefined ? folderOf(paths) : `${folderOf(paths)}/${safeName(itemId)}`,
  ]);
  return lines.split("\n").flatMap((line) => {
    const [ref = "", commit = "", base = "", tree = "", ...json] = line.split(" ");
    const facts = parseOwnJson(json.join(" "), workFactsSchema);
    return facts ? [{ ...facts, ref, commit, base, tree }] : [];
  });
}

/** An item's newest work, among that which has been listed. */
export function workOf(item: Item, parked: Work[]): Work | undefined {
  if (item.parkedWork === undefined) return numberedWorkOf(item, parked).at(-1);
  return parked.find(({ ref }) => ref === item.parkedWork);
}

/** Removes the refs of an item that will not run again. Work that has not landed is set aside. */
export async function retireWork(
  paths: BacklogPaths,
  item: Item,
  { landed, parked: listed }: { landed: boolean; parked?: Work[] },
): Promise<void> {
  const parked = listed ?? (await listParked(paths, item.id));
  const work = workOf(item, parked);
  await setOlderWorkAside(paths, item, parked);
  if (!work) return;
  if (!landed) await setCommitAside(paths, item.id, work.commit);
  // Only the newest names the earlier ones, so a kill must not find it gone before them.
  for (const refs of [work.earlier, [work.ref]])
    await deleteRefs(paths.projectPath, [...refs.map((ref) => queuedRefOf({ ref })), ...refs]);
}

/** Of an item's numbered refs, only those stay that its newest work continues. */
export async function setOlderWorkAside(paths: BacklogPaths, item: Item, parked: Work[]) {
  const work = workOf(item, parked);
  const used = work ? [work.ref, ...work.earlier] : [];
  const older = numberedWorkOf(item, parked).filter(({ ref }) => !used.includes(ref));
  for (const { commit } of older) await setCommitAside(paths, item.id, commit);
  await deleteRefs(
    paths.projectPath,
    older.map(({ ref }) => ref),
  );
}

export function wordingOf(item: Item): Work["wording"] {
  const { title, description, acceptanceCriteria, notes, humanAnswer, rework = [] } = item;
  const feedback = rework.map((entry) => entry.feedback);
  const whole = JSON.stringify([
    title,
    description,
    acceptanceCriteria,
    notes,
    humanAnswer,
    ...feedback,
  ]);
  return [checksum(title), checksum(description), checksum(whole)];
}

/** The agent's "done" holds only for the item as the agent read it. */
export function hasSameWording(work: Work, item: Item): boolean {
  return work.wording[2] === wordingOf(item)[2];
}

/**
 * Format version 1 numbered an item's refs, and knew them as its own by its title or description.
 * `report`, `diff` and `backlog delete` meet them before any run has upgraded the project.
 */
function numberedWorkOf(item: Item, parked: Work[]): Work[] {
  const [title, description] = wordingOf(item);
  return parked.filter(
    ({ ref, itemId, wording }) =>
      /\/\d+$/.test(ref) &&
      itemId === item.id &&
      (wording[0] === title || (item.description !== "" && wording[1] === description)),
  );
}

const folderOf = (paths: BacklogPaths) => `refs/rauf/${paths.key}/parked`;
