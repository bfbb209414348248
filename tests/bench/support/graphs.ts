import { createHash } from "node:crypto";
import { median } from "./figures.ts";
import type { Node } from "./real-graphs.ts";
import { idOf, type Task } from "./tasks.ts";

const TICK_MS = 10;
const ITEM_BYTES = 3000;

/** Four chains of four. One item in each takes four times as long, each at a different step. */
export const UNEVEN_CHAINS = Array.from({ length: 16 }, (_, index): Node => {
  const [chain, step] = [Math.floor(index / 4), index % 4];
  return [step === chain ? 4 : 1, 2, 1, step > 0 ? [index] : []];
});

/** Scaled so that the median item takes `medianMs`, as does one with no duration. Dependencies come first. */
export function scaledTasks(nodes: Node[], medianMs = 2000): Task[] {
  const middle = median(nodes.flatMap(([seconds]) => seconds ?? []));
  const tasks = new Map<number, Task>();
  function add(number: number): void {
    const node = nodes[number - 1];
    if (!node || tasks.has(number)) return;
    const [seconds, priority, estimate, dependsOn] = node;
    dependsOn.forEach(add);
    const ms = TICK_MS * Math.round((((seconds ?? middle) / middle) * medianMs) / TICK_MS);
    const needs = dependsOn.map(idOf);
    tasks.set(number, { id: idOf(number), ms, needs, priority, estimate, bytes: ITEM_BYTES });
  }
  for (const index of nodes.keys()) add(index + 1);
  return [...tasks.values()];
}

/**
 * Each item but the first two needs from `fewest` to `fewest + 2` earlier ones. Durations spread over a factor
 * of 5, as in the real backlogs, and nothing in an item hints at its duration.
 */
export function randomGraph(seed: number, length: number, fewest: number): Node[] {
  let draws = 0;
  const random = () =>
    createHash("sha256").update(`${seed}:${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const upTo = (most: number) => 1 + Math.floor(random() * most);
  return Array.from({ length }, (_, earlier) => {
    const needs = Array.from({ length: earlier < 2 ? 0 : fewest - 1 + upTo(3) }, () =>
      upTo(earlier),
    );
    return [60 * 5 ** random(), 2, 1, [...new Set(needs)]];
  });
}
