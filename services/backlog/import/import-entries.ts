import type { Backlog } from "../../../schemas/backlog.ts";
import { oneLine } from "../../../schemas/text.ts";
import { itemsFromDrafts } from "../add-items.ts";
import { archivedItems } from "../archive.ts";
import type { BacklogStore } from "../store.ts";
import { type DraftOptions, draftsOf } from "./drafts.ts";
import { type EntryList, quoted } from "./entry.ts";
import { type Issue, readIssues } from "./github-issues.ts";

export interface ImportOptions extends DraftOptions {
  dryRun?: boolean;
}

export type ImportResult = Awaited<ReturnType<typeof importEntries>>;

/** Adds the open entries. One that an earlier import has added is not added again. */
export async function importEntries(
  store: BacklogStore,
  list: EntryList,
  options: ImportOptions = {},
) {
  const { paths } = store;
  const plan = (backlog: Backlog) => {
    const done = archivedItems(paths).filter(({ status }) => status === "done");
    const known = [...backlog.items, ...done];
    const { drafts, ...rest } = draftsOf(list, paths.projectPath, known, options);
    const items = itemsFromDrafts(backlog, paths, drafts);
    return { addedCount: options.dryRun ? 0 : items.length, ...rest, items };
  };
  let result = plan(store.read());
  if (result.addedCount === 0) return result;
  await store.update((backlog) => {
    result = plan(backlog);
    return { ...backlog, items: [...backlog.items, ...result.items] };
  });
  return result;
}

/** The same for GitHub issues. A closed one adds nothing, and satisfies what depends on it. */
export function importIssues(store: BacklogStore, issues: Issue[], options: ImportOptions = {}) {
  return importEntries(store, readIssues(issues), options);
}

export function describeLeftOut(entry: ImportResult["leftOut"][number]): string {
  return `Left out ${quoted(entry)}: it is ${oneLine(entry.reason)}.`;
}
