import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createBacklog } from "../../tests/support/backlog.ts";
import { item } from "../../tests/support/project.ts";
import { addItems } from "./add-items.ts";
import { archivedIds, archivedItems, archiveMonths, purgeArchives } from "./archive.ts";
import { sweepBacklog } from "./sweep.ts";
import { findProblems } from "./validate.ts";

const done = (id: string, completedAt: string | null) => item(id, { status: "done", completedAt });
const items = [
  item("001", { dependsOn: ["002"] }),
  done("002", "2020-01-31T23:59:00Z"),
  done("003", "2020-02-01T00:00:00Z"),
];

test("done items go to the month in which they were done, and still satisfy dependencies", async () => {
  const { store, paths, ids } = createBacklog(items);
  expect(archivedIds(paths).size).toBe(0);
  const result = { archivedCount: 2, archivedMonths: ["2020-01", "2020-02"] };
  expect(await sweepBacklog(store, { dryRun: true })).toEqual(result);
  expect(archiveMonths(paths)).toEqual([]);

  expect(await sweepBacklog(store)).toEqual(result);
  expect(ids()).toEqual(["001"]);
  expect(archivedItems(paths)).toEqual(items.slice(1));
  expect(findProblems(store.read(), paths)).toEqual([]);
});

test("an age keeps recent items, and those with no completion time", async () => {
  const recent = done("004", new Date().toISOString());
  const { store, ids } = createBacklog([...items, recent, done("005", null), done("006", "soon")]);
  await sweepBacklog(store, { minAgeDays: 1 });
  expect(ids()).toEqual(["001", "004", "005", "006"]);
  await sweepBacklog(store);
  expect(ids()).toEqual(["001"]);
});

test("a sweep that crashed before it wrote the backlog is finished without duplicates", async () => {
  const { store, paths, write, ids } = createBacklog(items);
  const before = readFileSync(paths.backlog);
  await sweepBacklog(store);
  write(paths.backlog, before);
  await sweepBacklog(store);
  expect(ids()).toEqual(["001"]);
  expect(archivedItems(paths)).toHaveLength(2);
});

test("an archived item is kept when a later backlog has used its id", async () => {
  const { store, paths, write } = createBacklog(items);
  const older = { ...items[1], title: "From an earlier backlog" };
  write(".rauf/archive/2020-01.json", { month: "2020-01", items: [older] });
  await sweepBacklog(store);
  expect(archivedItems(paths)).toEqual([older, ...items.slice(1)]);
});

test("an unreadable archive stops the sweep, and neither file changes", async () => {
  const { store, write, ids } = createBacklog(items);
  const archive = write(".rauf/archive/2020-02.json", "{");
  await expect(sweepBacklog(store)).rejects.toThrow("2020-02.json is not valid JSON");
  expect(ids()).toHaveLength(3);
  expect(readFileSync(archive, "utf8")).toBe("{");
});

test("purged ids satisfy dependencies and are not given out again", async () => {
  const { store, paths } = createBacklog(items);
  await sweepBacklog(store);
  await expect(purgeArchives(store, "../backlog")).rejects.toThrow("There is no archive");
  expect(await purgeArchives(store, "2020-02")).toEqual({
    purgedCount: 1,
    purgedMonths: ["2020-02"],
  });
  await purgeArchives(store);
  expect(archivedItems(paths)).toEqual([]);
  expect(findProblems(store.read(), paths)).toEqual([]);
  expect(await addItems(store, [{ title: "New" }])).toMatchObject([{ id: "004" }]);
});
