import { type Backlog, backlogSchema, type Item } from "../../schemas/backlog.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { readMarker } from "../store/settings.ts";
import { assertValid } from "../system/json-file.ts";
import { assertSoundDependencies } from "./dependencies.ts";
import { idSequence } from "./item-ids.ts";
import { assertWithinLimit } from "./item-size.ts";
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
  | "effort"
  | "provider"
  | "externalId"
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
  const criteria = defaultCriteria(paths);
  const build = (idOf: (draft: ItemDraft) => string) => {
    const named = drafts.map((draft) => ({ draft, id: idOf(draft) }));
    const idOfLabel = new Map(named.map(({ draft, id }) => [draft.label, id]));
    const items = named.map(({ draft, id }) => {
      const dependsOn = draft.dependsOn?.map((name) => idOfLabel.get(name) ?? name);
      return toItem(id, { ...draft, dependsOn }, criteria);
    });
    assertWithinLimit(items);
    assertValid({ ...backlog, items }, backlogSchema, "What was to be added");
    assertSoundDependencies([...backlog.items, ...items], paths, items);
    return items;
  };
  // First under the names that their author knows, which is how a fault is best reported.
  build(({ label, title }) => `"${label ?? title}"`);
  return build(idSequence(paths, backlog.items));
}

function toItem(id: string, draft: ItemDraft, fallbackCriteria: string[]): Item {
  const { label: _label, type, priority, title, description, acceptanceCriteria, ...rest } = draft;
  const { dependsOn = [], ...optional } = rest;
  return {
    id,
    type: type ?? "feature",
    priority: priority ?? 2,
    title,
    description: description ?? "",
    acceptanceCriteria: acceptanceCriteria?.length ? acceptanceCriteria : fallbackCriteria,
    status: "pending",
    completedAt: null,
    ...(dependsOn.length > 0 ? { dependsOn: [...new Set(dependsOn)] } : {}),
    ...definedFields(optional),
  };
}

export function definedFields(fields: object) {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

function defaultCriteria(paths: BacklogPaths): string[] {
  const verify = readMarker(paths)?.profile?.verify?.trim();
  return [verify ? `${verify} passes` : "The item is implemented as described"];
}
