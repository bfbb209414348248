// The backlog's side of an item's work: the field that names it.
import { appendFileSync } from "node:fs";
import type { Item } from "../../../schemas/backlog.ts";
import type { Work } from "../../../schemas/work.ts";
import type { Capture } from "../../attempt/capture.ts";
import { mapItems } from "../../backlog/transitions.ts";
import { deleteRefs } from "../../git/trees.ts";
import { type AttemptRecord, removeAttemptRecord } from "../../store/attempt-record.ts";
import { hasSameWording, listParked, queuedRefOf, saveWork, workOf } from "../../store/parked.ts";
import { readText } from "../../system/files.ts";
import type { Settling } from "./run-scope.ts";

export function itemInProgress({ store }: Settling, itemId: string): Item | undefined {
  return store.read().items.find((item) => item.id === itemId && item.status === "in_progress");
}

export async function changeItemInProgress(
  { store }: Settling,
  itemId: string,
  change: (item: Item) => Item,
) {
  await store.update((backlog) =>
    mapItems(backlog, (item) =>
      item.id === itemId && item.status === "in_progress" ? change(item) : item,
    ),
  );
}

export async function parkedWorkOf({ paths }: Settling, item: Item): Promise<Work | undefined> {
  return workOf(item, await listParked(paths, item.id));
}

/** Saves the same edits under the same ref, on another base or with other facts. */
export function amendWork({ paths }: Settling, work: Work, change: Partial<Work>): Promise<Work> {
  const amended = { ...work, ...change };
  return saveWork(paths, work.ref, amended, amended);
}

/** Makes captured work the item's, which frees its workspace. */
export async function adoptCapture(
  scope: Settling,
  record: AttemptRecord,
  { work, progressNotes }: Capture,
) {
  const { progress } = scope.paths;
  // After a crash the user may have put the backlog back, or written one that has other items.
  const isOwner = (item: Item) =>
    item.id === record.itemId &&
    (item.status === "in_progress" || (item.status === "pending" && hasSameWording(work, item)));
  await scope.store.update((backlog) =>
    mapItems(backlog, (item) => (isOwner(item) ? { ...item, parkedWork: work.ref } : item)),
  );
  if (!(readText(progress) ?? "").includes(progressNotes)) appendFileSync(progress, progressNotes);
  const { earlier } = record.facts;
  await deleteRefs(scope.checkout.top, [
    ...earlier.filter((ref) => !work.earlier.includes(ref)),
    ...earlier.map((ref) => queuedRefOf({ ref })),
  ]);
  removeAttemptRecord(scope.checkout, record);
}
