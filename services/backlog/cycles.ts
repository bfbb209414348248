export type DependencyGraph = Map<string, string[]>;

export interface Tangle {
  /** Every id that depends on itself through the others. */
  members: string[];
  /** One cycle among them, with its first id again at its end. */
  cycle: string[];
}

/** Tarjan's strongly connected components, with a stack of its own so that no chain is too long. */
export function findTangles(graph: DependencyGraph): Tangle[] {
  const marks = new Map<string, { order: number; open: boolean }>();
  const unassigned: string[] = [];
  const tangles: Tangle[] = [];
  const enter = (id: string) => {
    const order = marks.size;
    marks.set(id, { order, open: true });
    const depth = unassigned.push(id) - 1;
    return { id, order, lowest: order, depth, edges: (graph.get(id) ?? []).values() };
  };

  for (const root of graph.keys()) {
    const trail = marks.has(root) ? [] : [enter(root)];
    for (let top = trail.at(-1); top; top = trail.at(-1)) {
      const next = top.edges.next().value;
      if (next !== undefined) {
        const mark = marks.get(next);
        if (!mark) trail.push(enter(next));
        else if (mark.open) top.lowest = Math.min(top.lowest, mark.order);
        continue;
      }
      trail.pop();
      const parent = trail.at(-1);
      if (parent) parent.lowest = Math.min(parent.lowest, top.lowest);
      if (top.lowest < top.order) continue;
      const members = unassigned.splice(top.depth);
      for (const id of members) marks.set(id, { order: 0, open: false });
      const cycle = cycleAmong(members, graph);
      if (cycle.length > 0) tangles.push({ members, cycle });
    }
  }
  return tangles;
}

/** Follows dependencies within a component until an id repeats. A lone id may have no cycle. */
function cycleAmong(members: string[], graph: DependencyGraph): string[] {
  const inside = new Set(members);
  const walked = new Set<string>();
  let id = members[0];
  while (id !== undefined && !walked.has(id)) {
    walked.add(id);
    id = graph.get(id)?.find((next) => inside.has(next));
  }
  const path = [...walked];
  return id === undefined ? [] : [...path.slice(path.indexOf(id)), id];
}
