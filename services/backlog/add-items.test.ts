import { expect, test } from "vitest";
import { createBacklog } from "../../tests/support/backlog.ts";
import { item } from "../../tests/support/project.ts";
import { addItems } from "./add-items.ts";
import { deleteItem } from "./delete-item.ts";

test("a new item has the contract's defaults and the id after the highest number", async () => {
  const { store } = createBacklog([item("009"), item("US-500"), item("1e3"), item("004")]);
  expect(await addItems(store, [{ title: "New" }])).toStrictEqual([
    item("010", { title: "New", acceptanceCriteria: ["npm test passes"] }),
  ]);
});

test("drafts depend on each other by label, and on items by id", async () => {
  const { store } = createBacklog([item("999")]);
  const added = await addItems(store, [
    { title: "A", dependsOn: ["b", "999"], source: "review", reviewBatch: "now" },
    { title: "B", label: "b" },
  ]);
  expect(added).toMatchObject([
    { id: "1000", dependsOn: ["1001", "999"], source: "review", reviewBatch: "now" },
    { id: "1001" },
  ]);
});

test.each([
  [[{ title: "A" }, { title: "B", dependsOn: ["002"] }], 'Item "B" depends on "002"'],
  [[{ title: "A", label: "a", dependsOn: ["a"] }], 'cycle: "a" → "a"'],
  [[{ title: "A" }, { title: "" }], "title is"],
])("one bad draft adds nothing: %j", async (drafts, message) => {
  const { store, ids } = createBacklog([item("001")]);
  await expect(addItems(store, drafts)).rejects.toThrow(message);
  expect(ids()).toEqual(["001"]);
});

test("the id of a deleted item is not given out again", async () => {
  const { store, ids } = createBacklog([item("001"), item("002")]);
  await deleteItem(store, "002");
  await addItems(store, [{ title: "New" }]);
  expect(ids()).toEqual(["001", "003"]);
});
