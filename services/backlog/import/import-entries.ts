import type { Backlog, Item } from "../../../schemas/backlog.ts";
import { type ItemDraft, itemsFromDrafts } from "../add-items.ts";
import { archivedItems } from "../archive.ts";
import type { BacklogStore } from "../store.ts";
import { unfinished } from "./drafts-from-file.ts";
import type { Entry } from "./entry.ts";

/** Adds the unfinished entries. One that an earlier import has added is not added again. */
export async function importEntries(
  store: BacklogStore,
  entries: Entry[],
  { dryRun = false } = {},
) {
  const drafts = unfinished(entries);
  let items: Item[] = [];
  const add = (backlog: Backlog) => {
    const done = archivedItems(store.paths).filter(({ status }) => status === "done");
    items = itemsFromDrafts(backlog, store.paths, notAmong([...done, ...backlog.items], drafts));
    return items.length > 0 ? { ...backlog, items: [...backlog.items, ...items] } : backlog;
  };
  if (dryRun) add(store.read());
  else await store.update(add);
  return {
    addedCount: dryRun ? 0 : items.length,
    finishedCount: entries.length - drafts.length,
    knownCount: drafts.length - items.length,
    items,
  };
}

function notAmong(items: Item[], drafts: ItemDraft[]): ItemDraft[] {
  const identity = ({ title, notes = "" }: Item | ItemDraft) => `${notes.split("\n")[0]}\n${title}`;
  const known = new Map(items.map((item) => [identity(item), item.id]));
  // The file's own ids may look like the backlog's, so its labels are set apart.
  const local = (label: string) => `entry ${label}`;
  const idOfLabel = new Map(drafts.map((draft) => [draft.label, known.get(identity(draft))]));
  return drafts
    .filter((draft) => !known.has(identity(draft)))
    .map((draft) => ({
      ...draft,
      label: draft.label && local(draft.label),
      dependsOn: draft.dependsOn?.map((label) => idOfLabel.get(label) ?? local(label)),
    }));
}
