import fc from "fast-check";
import { expect, test } from "vitest";
import { createBacklog } from "../../tests/support/backlog.ts";
import { item } from "../../tests/support/project.ts";
import { findTangles } from "./cycles.ts";
import { assertRunnable, validateBacklogFile } from "./validate.ts";

function findings(items: object[], checkSpecs = false) {
  const { paths, write } = createBacklog(items);
  write("docs/spec.md", "");
  return validateBacklogFile(paths, { checkSpecs }).findings;
}

test.each([
  ["DUPLICATE_ID", [item("001"), item("001")], "2 items have the id 001"],
  ["MISSING_DEPENDENCY", [item("001", { dependencies: ["2"] }), item("002")], 'Use "002"'],
  ["DEPENDENCY_CYCLE", [item("001", { dependsOn: ["001"] })], "001 → 001"],
  ["SPEC_PATH_INVALID", [item("001", { specReferences: ["../x.md"] })], "../x.md"],
  ["SPEC_PATH_INVALID", [item("001", { specReferences: ["/x.md"] })], "/x.md"],
  ["EMPTY_AC", [item("001", { acceptanceCriteria: [] })], "no acceptance criteria"],
  ["MISSPELT_FIELD", [item("001", { depends_on: [], colour: 1 })], 'Rename it to "dependsOn"'],
])("finds %s", (code, items, message) => {
  expect(findings(items)).toMatchObject([
    { code, itemId: "001", message: expect.stringContaining(message) },
  ]);
});

test.each([
  [{ status: "in-progress" }, 'status is "in-progress". Use "in_progress".'],
  [{ status: "complete" }, 'status is "complete". Use "done".'],
  [{ type: "docs" }, 'type is "docs". Use "chore".'],
  [{ priority: "1" }, 'priority is "1". Use 1.'],
  [{ priority: 9 }, "priority is 9. It must be one of 1, 2, 3, 4."],
  [{ dependsOn: "001" }, 'dependsOn is "001". Use ["001"].'],
  [
    { acceptanceCriteria: undefined, acceptance_criteria: [] },
    'acceptanceCriteria is missing. Rename "acceptance_criteria" to "acceptanceCriteria".',
  ],
])("the near miss %j names the item, the field and the value to use", (fields, message) => {
  expect(findings([item("001"), item("002", fields)])).toMatchObject([
    {
      code: "SCHEMA",
      itemId: "002",
      path: `items.1.${Object.keys(fields)[0]}`,
      message: expect.stringContaining(`Item 002: ${message} (line `),
    },
  ]);
});

test("specs must exist only when that is asked for", () => {
  const items = [item("001", { specReferences: ["docs/spec.md#part", "docs/none.md"] })];
  expect(findings(items)).toEqual([]);
  expect(findings(items, true)).toMatchObject([{ code: "MISSING_SPEC" }]);
});

test("a run is refused for errors, in one message, and not for warnings", () => {
  const { store, paths } = createBacklog([item("001", { acceptanceCriteria: [] })]);
  assertRunnable(store.read(), paths);
  const items = [item("001"), item("001", { dependsOn: ["7"] })];
  expect(() => assertRunnable({ ...store.read(), items }, paths)).toThrow(/id 001.*\n.*"7"/);
});

test("a cycle of 20,000 items is one short finding", () => {
  const ring = Array.from({ length: 20_000 }, (_, n) =>
    item(`${n}`, { dependsOn: [`${(n + 1) % 20_000}`] }),
  );
  const [finding, ...others] = findings(ring);
  expect(others).toEqual([]);
  expect(finding.message).toContain("0 → 1 → 2 → 3 → 4 → … → 19996");
});

test("the tangles hold exactly the ids that can reach themselves", () => {
  const id = fc.nat(7).map(String);
  const graphs = fc.dictionary(id, fc.array(id, { maxLength: 3 }));
  const property = fc.property(graphs, (edges) => {
    const reachesItself = (start: string) => {
      const reached = new Set(edges[start]);
      for (const node of reached) for (const next of edges[node] ?? []) reached.add(next);
      return reached.has(start);
    };
    const tangles = findTangles(new Map(Object.entries(edges)));
    const members = tangles.flatMap((tangle) => tangle.members);
    expect(members.toSorted()).toEqual(Object.keys(edges).filter(reachesItself));
    for (const { cycle } of tangles) {
      expect(cycle.at(-1)).toBe(cycle[0]);
      cycle.slice(1).forEach((next, index) => expect(edges[cycle[index]]).toContain(next));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
