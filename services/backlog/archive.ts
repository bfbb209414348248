import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { type ArchiveMonth, archiveMonthSchema, type Item } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { fingerprint, listDirectory, remove, writeAtomic } from "../system/files.ts";
import { groupBy } from "../system/group-by.ts";
import { formatJson, readJsonFile } from "../system/json-file.ts";
import type { BacklogStore } from "./store.ts";

/** What is remembered of archived items, and all that a purge keeps of them. */
const idsSchema = z.looseObject({ done: z.array(z.string()), unfinished: z.array(z.string()) });

const known = new Map<string, { fingerprints: string; done: Set<string>; all: Set<string> }>();

/** The ids that count as done for `dependsOn`, unless the backlog has an item with the same id. */
export function archivedIds(paths: BacklogPaths): Set<string> {
  return readIds(paths).done;
}

/** Every id that went into an archive, also those that `backlog reset --clear` took unfinished. */
export function retiredIds(paths: BacklogPaths): Set<string> {
  return readIds(paths).all;
}

export function archiveMonths(paths: BacklogPaths): string[] {
  return listDirectory(paths.archive)
    .flatMap((name) => /^(\d{4}-\d{2})\.json$/.exec(name)?.[1] ?? [])
    .toSorted();
}

export function readArchive(paths: BacklogPaths, month: string): ArchiveMonth {
  const archive = archiveMonths(paths).includes(month) ? readMonth(paths, month) : undefined;
  if (archive) return archive;
  throw new RaufError(
    "NOT_FOUND",
    `There is no archive for ${month}. See the months (YYYY-MM) with: ${commandFor(paths, "backlog archive list")}`,
  );
}

export function archivedItems(paths: BacklogPaths): Item[] {
  return archiveMonths(paths).flatMap((month) => readMonth(paths, month)?.items ?? []);
}

/** The month in which an item was done, in UTC, or else this month. */
export function monthOf({ completedAt }: Item): string {
  const time = Date.parse(completedAt ?? "");
  const month = /^\d{4}-\d{2}/.exec(new Date(time || Date.now()).toISOString());
  return month?.[0] ?? new Date().toISOString().slice(0, 7);
}

/**
 * Adds items to their months' files. Call it under the backlog's lock, before the items leave the
 * backlog: after a crash between the two, the next call finds them there and adds nothing.
 */
export function addToArchive(paths: BacklogPaths, items: Item[]): void {
  const retired = retiredIds(paths);
  const earlier = items.some(({ id }) => retired.has(id)) ? archivedItems(paths) : [];
  const earlierById = groupBy(earlier, ({ id }) => id);
  const fresh = items.filter(
    (item) => !earlierById.get(item.id)?.some((other) => isDeepStrictEqual(other, item)),
  );
  for (const [month, added] of groupBy(fresh, monthOf)) {
    const archive = readMonth(paths, month) ?? { month, items: [] };
    const content = formatJson({ ...archive, items: [...archive.items, ...added] });
    writeAtomic(monthFile(paths, month), content);
  }
}

/** Deletes one month's archive, or all. The ids stay: they satisfy dependencies and are not reused. */
export async function purgeArchives(store: BacklogStore, month?: string) {
  const { paths } = store;
  const result = { purgedCount: 0, purgedMonths: new Array<string>() };
  await store.update((backlog) => {
    result.purgedMonths = month === undefined ? archiveMonths(paths) : [month];
    const items = result.purgedMonths.flatMap((name) => readArchive(paths, name).items);
    result.purgedCount = items.length;
    if (items.length > 0) writeAtomic(paths.purgedIds, formatJson(withPurged(paths, items)));
    for (const name of result.purgedMonths) remove(monthFile(paths, name));
    return backlog;
  });
  return result;
}

function readIds(paths: BacklogPaths) {
  const files = [paths.purgedIds, ...archiveMonths(paths).map((name) => monthFile(paths, name))];
  const fingerprints = files.map(fingerprint).join(" ");
  const cached = known.get(paths.archive);
  if (cached?.fingerprints === fingerprints) return cached;
  const { done, unfinished } = withPurged(paths, archivedItems(paths));
  const ids = { fingerprints, done: new Set(done), all: new Set([...done, ...unfinished]) };
  known.set(paths.archive, ids);
  return ids;
}

function withPurged(paths: BacklogPaths, items: Item[]) {
  const purged = readJsonFile(paths.purgedIds, idsSchema);
  const done = new Set(purged?.done);
  const unfinished = new Set(purged?.unfinished);
  for (const { id, status } of items) (status === "done" ? done : unfinished).add(id);
  return { done: [...done], unfinished: [...unfinished] };
}

const readMonth = (paths: BacklogPaths, month: string) =>
  readJsonFile(monthFile(paths, month), archiveMonthSchema);
const monthFile = (paths: BacklogPaths, month: string) => path.join(paths.archive, `${month}.json`);
