export interface Dependent {
  id: string;
  dependsOn: string[];
}

export interface Layering {
  /** Each item lies below all that it depends on, but within a cycle. */
  depths: Map<string, number>;
  /** The dependencies to draw: those that no chain of others implies. */
  edges: { from: string; to: string }[];
}

/** Dependencies on ids that are not among the items, such as archived ones, are left out. */
export function layer(items: Dependent[]): Layering {
  const bits = new Map(items.map(({ id }, index) => [id, 1n << BigInt(index)]));
  const needs = new Map(
    items.map(({ id, dependsOn }) => [
      id,
      [...new Set(dependsOn)].filter((other) => other !== id && bits.has(other)),
    ]),
  );
  const depths = new Map<string, number>();
  const ancestors = new Map<string, bigint>();
  const edges: Layering["edges"] = [];

  for (const id of dependenciesFirst(needs)) {
    const direct = needs.get(id) ?? [];
    const implied = direct.reduce((set, other) => set | (ancestors.get(other) ?? 0n), 0n);
    for (const from of direct) {
      if ((implied & (bits.get(from) ?? 0n)) === 0n) edges.push({ from, to: id });
    }
    ancestors.set(
      id,
      direct.reduce((set, other) => set | (bits.get(other) ?? 0n), implied),
    );
    depths.set(id, Math.max(0, ...direct.map((other) => (depths.get(other) ?? -1) + 1)));
  }
  return { depths, edges };
}

/** Depth first, without recursion: a chain may be thousands of items long. */
function dependenciesFirst(needs: Map<string, string[]>): Set<string> {
  const finished = new Set<string>();
  const entered = new Set<string>();
  const stack = [...needs.keys()].toReversed();
  for (let id; (id = stack.pop()) !== undefined;) {
    if (entered.has(id)) {
      finished.add(id);
    } else {
      entered.add(id);
      stack.push(id, ...(needs.get(id) ?? []).filter((other) => !entered.has(other)));
    }
  }
  return finished;
}
