export interface Dependent {
  id: string;
  dependsOn: string[];
}

/** The dependencies that no chain of others implies. Those on unknown ids, such as archived ones, are left out. */
export function directEdges(items: Dependent[]): { from: string; to: string }[] {
  const needs = new Map(items.map(({ id, dependsOn }) => [id, dependsOn]));
  return [...needs].flatMap(([to, direct]) => {
    // The set grows as it is walked.
    const implied = new Set(direct.length > 1 ? direct.flatMap((id) => needs.get(id) ?? []) : []);
    for (const id of implied) for (const other of needs.get(id) ?? []) implied.add(other);
    return [...new Set(direct)]
      .filter((from) => from !== to && needs.has(from))
      .filter((from) => !implied.has(from) || implied.has(to))
      .map((from) => ({ from, to }));
  });
}
