import fc from "fast-check";
import { expect, test } from "vitest";
import { layOutGraph, NODE } from "./graph-layout.ts";

const items = (dependencies: (string | number)[][]) =>
  dependencies.map((ids, index) => ({ id: String(index), dependsOn: ids.map(String) }));

test("a dependency that a chain implies is not drawn", () => {
  const { edges } = layOutGraph(items([[], [0], [0, 1], ["archived"]]));
  expect(edges.map(({ from, to }) => `${from}>${to}`)).toEqual(["0>1", "1>2"]);
});

test("every item has a place of its own, also with cycles and unknown ids", () => {
  const lists = fc.array(fc.array(fc.nat(30), { maxLength: 3 }), { maxLength: 25, size: "max" });
  const property = fc.property(lists, (dependencies) => {
    const { nodes, width, height } = layOutGraph(items(dependencies));
    const places = [...nodes.values()];
    const apart = (a: any, b: any) =>
      a === b || Math.abs(a.x - b.x) >= NODE.width || Math.abs(a.y - b.y) >= NODE.height;
    const inside = ({ x, y }: any) =>
      x > NODE.width / 2 - 1 && x < width - NODE.width / 2 + 1 && y + NODE.height <= height;
    expect(places).toHaveLength(dependencies.length);
    expect(places.every((a) => inside(a) && places.every((b) => apart(a, b)))).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test("an item lies below what it depends on, however long the chain", () => {
  const { nodes } = layOutGraph(items(Array.from({ length: 10_000 }, (_, index) => [index + 1])));
  const ys = [...nodes.values()].map(({ y }) => y);
  expect(ys.every((y, index) => y > (ys[index + 1] ?? -1))).toBe(true);
});
