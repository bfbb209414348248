import { expect, test } from "vitest";
import { createBacklog } from "../../tests/support/backlog.ts";
import { item } from "../../tests/support/project.ts";
import { addItems } from "./add-items.ts";
import { importIssues } from "./import/import-entries.ts";
import { parseEntries } from "./import/read-entries.ts";
import { assertRunnable, validateBacklogFile } from "./validate.ts";

const description = "word ".repeat(2 ** 20);

test("an item over the limit is not added or imported", async () => {
  const { store, ids } = createBacklog();
  await expect(addItems(store, [{ title: "Big", description }])).rejects.toThrow("limit is 1 MB");
  const issue = { number: 1, title: "Big", body: description };
  await expect(importIssues(store, [issue])).rejects.toThrow("limit is 1 MB");
  expect(() => parseEntries(`- [ ] Big\n  ${description}`, "TODO.md")).toThrow("limit of 4 MB");
  expect(ids()).toEqual([]);
});

test("a backlog with one still opens, but is not valid and does not run", () => {
  const done = item("002", { description, status: "done" });
  const { store, paths } = createBacklog([item("001", { description }), done]);
  expect(validateBacklogFile(paths)).toMatchObject({ valid: false, findings: [{ itemId: "001" }] });
  expect(() => assertRunnable(store.read(), paths)).toThrow("Item 001 has 5.1 MB");
});
