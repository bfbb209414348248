import type { Item } from "../../../schemas/backlog.ts";
import type { ItemDraft } from "../add-items.ts";
import { earlierImports } from "./earlier-imports.ts";
import { type EntryList, FINISHED, quoted } from "./entry.ts";
import { createGraph } from "./graph.ts";
import { sourceOf } from "./source.ts";
import { paragraphs } from "./wording.ts";

export interface DraftOptions {
  /** The order of the entries makes no dependencies. Those that the file states still hold. */
  independent?: boolean;
}

/** The entries that are new work beside `items`, and an account of the others. */
export function draftsOf(
  list: EntryList,
  projectPath: string,
  items: Item[],
  { independent = false }: DraftOptions = {},
) {
  const source = sourceOf(list, projectPath);
  const findEarlier = earlierImports(items, list);
  const entries = list.entries.map((entry) => (independent ? { ...entry, after: [] } : entry));
  const graph = createGraph({ ...list, entries }, source.name, (label, entry) =>
    findEarlier(source.externalId(label), entry),
  );
  const open = entries.filter(({ label }) => !graph.leftOut.has(label));
  const warnings = [...source.warnings];

  const drafts = open.flatMap((entry): ItemDraft[] => {
    if (graph.itemOf(entry.label)) return [];
    const { label, place, origin, after: _a, leftOut: _l, formerItems: _f, ...wording } = entry;
    const { labels, unmet } = graph.needsOf(entry);
    const lacks = unmet.map((need) => `depends on ${need}.`);
    warnings.push(...lacks.map((lack) => `${quoted(entry)} ${lack} It will not wait for that.`));
    const from = origin ?? [source.name, place].filter(Boolean).join(": ");
    const draft = {
      ...wording,
      label: source.externalId(label),
      externalId: source.externalId(label),
      dependsOn: labels.map((other) => graph.itemOf(other)?.id ?? source.externalId(other)),
      notes: paragraphs(`From ${from}`, entry.notes, ...lacks.map((lack) => `It ${lack}`)),
      specReferences: entry.specReferences ?? source.specReferences,
    };
    return [draft];
  });

  const leftOut = entries.flatMap(({ label, title }) => {
    const why = graph.leftOut.get(label);
    return why && why !== FINISHED ? { title, reason: why.reason } : [];
  });
  const finishedCount = entries.length - open.length - leftOut.length;
  return { drafts, finishedCount, knownCount: open.length - drafts.length, leftOut, warnings };
}
