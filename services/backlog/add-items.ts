import { type Backlog, type Item, itemSchema } from "../../schemas/backlog.ts";
import type { BacklogPaths } from "../project/paths.ts";
import { readMarker } from "../project/settings.ts";
import { assertValid } from "../system/json-file.ts";
import { assertSoundDependencies } from "./dependencies.ts";
import { idSequence } from "./item-ids.ts";
import type { BacklogStore } from "./store.ts";

type Wording =
  | "type"
  | "priority"
  | "description"
  | "acceptanceCriteria"
  | "notes"
  | "estimatedIterations"
  | "specReferences"
  | "model"
  | "provider"
  | "source"
  | "reviewBatch";

/** An item that has no id yet. */
export interface ItemDraft extends Partial<Pick<Item, Wording>> {
  title: string;
  /** What the other drafts of the same call name this one by. */
  label?: string;
  /** Labels of other drafts, or else ids of existing items. */
  dependsOn?: string[];
}

/** Adds all of the drafts as pending items, or none. */
export async function addItems(store: BacklogStore, drafts: ItemDraft[]): Promise<Item[]> {
  let added: Item[] = [];
  await store.update((backlog) => {
    added = itemsFromDrafts(backlog, store.paths, drafts);
    return added.length > 0 ? { ...backlog, items: [...backlog.items, ...added] } : backlog;
  });
  return added;
}

/** The items that the drafts would become in this backlog. It throws if they would not be valid. */
export function itemsFromDrafts(
  backlog: Backlog,
  paths: BacklogPaths,
  drafts: ItemDraft[],
): Item[] {
  const nextId = idSequence(paths, backlog.items);
  const numbered = drafts.map((draft) => ({ draft, id: nextId() }));
  const idOfLabel = new Map(numbered.map(({ draft, id }) => [draft.label, id]));
  const fallback = defaultCriteria(paths);

  const items = numbered.map(({ draft, id }): Item => {
    const {
      label: _label,
      type,
      priority,
      title,
      description,
      acceptanceCriteria,
      ...rest
    } = draft;
    const { dependsOn = [], ...optional } = rest;
    const dependencies = new Set(dependsOn.map((name) => idOfLabel.get(name) ?? name));
    return {
      id,
      type: type ?? "feature",
      priority: priority ?? 2,
      title,
      description: description ?? "",
      acceptanceCriteria: acceptanceCriteria?.length ? acceptanceCriteria : fallback,
      status: "pending",
      completedAt: null,
      ...(dependencies.size > 0 ? { dependsOn: [...dependencies] } : {}),
      ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value !== undefined)),
    };
  });
  for (const item of items) assertValid(item, itemSchema, "The new item");
  assertSoundDependencies([...backlog.items, ...items], paths, items);
  return items;
}

function defaultCriteria(paths: BacklogPaths): string[] {
  const verify = readMarker(paths)?.profile?.verify?.trim();
  return [verify ? `${verify} passes` : "The item is implemented as described"];
}
