import { mkdirSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { createBacklog } from "../../tests/support/backlog.ts";
import { addItems } from "../backlog/add-items.ts";

const backlogWith = (line: string) => `{\n  "project": "p",\n  "description": "",\n  ${line}\n}`;

test.each([
  ["a trailing comma", backlogWith('"items": [],'), /line 5, column 1: .*trailing comma/],
  ["a comment", backlogWith('"items": [] // none'), /line 4, column 15: JSON has no comments/],
  ["a cut file", '{\r\n"items": [', /line 2, column 11/],
  ["no content", "", /the file is empty/],
  [
    "a repeated key",
    backlogWith('"items": [], "items": []'),
    /line 4, column 16: "items" appears twice/,
  ],
  ["a huge integer", backlogWith('"items": [], "n": 12345678901234567891'), /put it in quotes/],
  ["endless nesting", "[".repeat(50_000) + "]".repeat(50_000), /nests more than/],
  [
    "a wrong type",
    backlogWith('"items": {}'),
    /items is \{\}. It must be a list. \(line 4, column 12\)/,
  ],
  ["Latin-1", Buffer.from(backlogWith('"items": [], "é": 1'), "latin1"), /not UTF-8/],
  ["UTF-16", Buffer.from(`\ufeff${backlogWith('"items": []')}`, "utf16le"), /not UTF-8/],
])("a file with %s is refused by name, and not rewritten", async (_kind, content, message) => {
  const { store, paths, write } = createBacklog();
  write(paths.backlog, content);
  const adding = addItems(store, [{ title: "New" }]);
  await expect(adding).rejects.toThrow(message);
  await expect(adding).rejects.toThrow(paths.backlog);
  expect(readFileSync(paths.backlog).equals(Buffer.from(content))).toBe(true);
});

test("a file beyond the size limit, or a folder, is refused", () => {
  const { store, paths } = createBacklog();
  truncateSync(paths.backlog, 3 * 2 ** 30);
  expect(() => store.read()).toThrow("has 3072 MB, and rauf reads at most 256 MB");
  rmSync(paths.backlog);
  mkdirSync(paths.backlog);
  expect(() => store.read()).toThrow(`Could not read ${paths.backlog}`);
});
