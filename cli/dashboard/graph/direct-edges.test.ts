import { expect, test } from "vitest";
import { directEdges } from "./direct-edges.ts";

function edges(dependencies: (string | number)[][]) {
  const items = dependencies.map((ids, id) => ({ id: String(id), dependsOn: ids.map(String) }));
  return directEdges(items).map(({ from, to }) => `${from}>${to}`);
}

test("a dependency that a chain implies is not drawn, nor one on an unknown item", () => {
  expect(edges([[], [0], [0, 1], ["archived"]])).toEqual(["0>1", "1>2"]);
});

test("a cycle keeps all of its dependencies", () => {
  expect(edges([[], [0, 2], [1]])).toEqual(["0>1", "2>1", "1>2"]);
});
