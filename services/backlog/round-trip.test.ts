import fc from "fast-check";
import { expect, test } from "vitest";
import { ITEM_STATUSES, ITEM_TYPES, PRIORITIES } from "../../schemas/item-values.ts";
import { createBacklog } from "../../tests/support/backlog.ts";
import { addItems } from "./add-items.ts";
import { archivedItems } from "./archive.ts";
import { deleteItem } from "./delete-item.ts";
import { sweepBacklog } from "./sweep.ts";

const awkward = fc.constantFrom('":', '\\":', "\\", ": x", "\ud800", "\ufeff", "\r\n", "\u2028");
const text = fc.oneof(fc.string({ unit: "binary" }), awkward);
const unknownKeys = fc.dictionary(
  fc.oneof(
    text.map((key) => `x${key}`),
    fc.constant("__proto__"),
  ),
  fc.jsonValue({ maxDepth: 2 }),
  { maxKeys: 2 },
);
const withUnknownKeys = (known) =>
  fc.tuple(unknownKeys, known).map(([extra, rest]) => ({ ...extra, ...rest }));

const items = withUnknownKeys(
  fc.record({
    id: fc.oneof(fc.nat(1200).map(String), text.filter(Boolean)),
    status: fc.constantFrom(...ITEM_STATUSES),
    type: fc.constantFrom(...ITEM_TYPES),
    priority: fc.constantFrom(...PRIORITIES),
    title: text.filter(Boolean),
    description: text,
    acceptanceCriteria: fc.array(text, { maxLength: 2 }),
    completedAt: fc.oneof(
      fc.constant(undefined),
      text,
      fc.date().map((date) => date.toJSON()),
    ),
  }),
);
const backlogs = withUnknownKeys(
  fc.record({
    project: text,
    description: text,
    items: fc.uniqueArray(items, { selector: ({ id }) => id, maxLength: 6 }),
  }),
);

/** A backlog on disk, as one of the ways in which people save it. */
const saved = fc
  .record({
    backlog: backlogs,
    bom: fc.boolean(),
    crlf: fc.boolean(),
    indent: fc.constantFrom(0, 4, "\t"),
  })
  .map(({ backlog, bom, crlf, indent }) => {
    const json = JSON.stringify(backlog, null, indent);
    const file = (bom ? "\ufeff" : "") + (crlf ? json.replaceAll("\n", "\r\n") : json);
    return { backlog: JSON.parse(json), file };
  });

test("adding an item and deleting it leaves every key, value and their order", async () => {
  const property = fc.asyncProperty(saved, async ({ backlog, file }) => {
    const { store, paths, write, onDisk } = createBacklog();
    write(paths.backlog, file);
    const [added] = await addItems(store, [{ title: "New" }]);
    await deleteItem(store, added.id);
    expect(JSON.stringify(onDisk())).toBe(JSON.stringify(backlog));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("after a sweep each item is in the backlog or in the archive, once and unchanged", async () => {
  const property = fc.asyncProperty(saved, async ({ backlog, file }) => {
    const { store, paths, write } = createBacklog();
    write(paths.backlog, file);
    await sweepBacklog(store);
    const sorted = (list) => list.map((item) => JSON.stringify(item)).toSorted();
    const left = store.read().items;
    expect(left.filter(({ status }) => status === "done")).toEqual([]);
    expect(sorted([...left, ...archivedItems(paths)])).toEqual(sorted(backlog.items));
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});
