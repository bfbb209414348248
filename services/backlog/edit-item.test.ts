import { expect, test } from "vitest";
import { createBacklog } from "../../tests/support/backlog.ts";
import { item } from "../../tests/support/project.ts";
import { acquireRunLock } from "../store/run-lock.ts";
import { betweenRuns } from "./between-runs.ts";
import { deleteItem } from "./delete-item.ts";
import { editItem } from "./edit-item.ts";
import { answerItem, unblockItems } from "./unblock.ts";

const asking = item("001", { status: "blocked", needsHuman: true, blockedReason: "Which one?" });

test("an edit changes the given fields only, and leaves one list of dependencies", async () => {
  const { store } = createBacklog([item("001"), item("002", { dependencies: ["001"], mine: 1 })]);
  const edited = await editItem(store, "002", { title: "New", notes: undefined, dependsOn: [] });
  expect(edited).toStrictEqual(item("002", { title: "New", dependsOn: [], mine: 1 }));
});

test.each([
  [{ dependsOn: ["002"] }, "001 → 002 → 001"],
  [{ dependsOn: ["009"] }, "does not exist"],
  [{ status: "done" }, "cannot go from pending to done"],
  [{ blockedReason: "Why" }, "Add --status blocked"],
])("the edit %j is refused", async (edit, message) => {
  const items = [item("001"), item("002", { dependsOn: ["001"] })];
  const { store, onDisk } = createBacklog(items);
  await expect(editItem(store, "001", edit)).rejects.toThrow(message);
  expect(onDisk().items).toEqual(items);
});

test("a faulty backlog can be repaired one edit at a time", async () => {
  const { store } = createBacklog(["001", "002"].map((id) => item(id, { dependsOn: ["9"] })));
  expect(await editItem(store, "001", { dependsOn: [] })).toMatchObject({ dependsOn: [] });
});

test("an item that another depends on is not deleted", async () => {
  const { store } = createBacklog([item("001"), item("002", { dependsOn: ["001"] })]);
  await expect(deleteItem(store, "001")).rejects.toThrow("001 is a dependency of 002");
});

test("during a run, the runner alone starts and ends items", async () => {
  const { store, paths, ids } = createBacklog([
    item("001", { status: "in_progress" }),
    item("002"),
  ]);
  const lock = acquireRunLock(paths);
  await store.beginGuarding();
  await expect(deleteItem(store, "001")).rejects.toThrow("loop stop");
  await expect(editItem(store, "001", { status: "done" })).rejects.toThrow("is running");
  await expect(editItem(store, "002", { status: "in_progress" })).rejects.toThrow(
    "only the runner",
  );
  await expect(betweenRuns(store, async () => {})).rejects.toThrow("already running");
  await deleteItem(store, "002");
  expect(ids()).toEqual(["001"]);

  lock.release();
  await expect(betweenRuns(store, async () => {})).rejects.toThrow("has crashed");
  await store.endGuarding();
  expect(await editItem(store, "001", { status: "pending" })).toMatchObject({ status: "pending" });
});

test("an answer makes a blocked item pending, and keeps its question", async () => {
  const { store } = createBacklog([asking]);
  await expect(answerItem(store, "001", " ")).rejects.toThrow("is empty");
  expect(await answerItem(store, "001", "That one")).toStrictEqual(
    item("001", { answeredQuestion: "Which one?", humanAnswer: "That one" }),
  );
  await expect(answerItem(store, "001", "Again")).rejects.toThrow("only a blocked item");
});

test("unblocking takes one blocked item, or all", async () => {
  const { store, onDisk } = createBacklog([asking, { ...asking, id: "002" }, item("003")]);
  await expect(unblockItems(store, "003")).rejects.toThrow("only a blocked item");
  expect(await unblockItems(store, "002")).toEqual({ unblockedCount: 1, unblockedIds: ["002"] });
  expect(await unblockItems(store)).toEqual({ unblockedCount: 1, unblockedIds: ["001"] });
  expect(onDisk().items[0]).toEqual(item("001"));
});
