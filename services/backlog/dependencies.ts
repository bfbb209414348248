import type { Item } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import type { Finding } from "../../schemas/finding.ts";
import { dependenciesOf } from "../../schemas/item-facts.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { archivedIds } from "./archive.ts";
import { findTangles } from "./cycles.ts";

const LONGEST_CYCLE_SHOWN = 12;

/** The missing dependencies and the cycles that concern `subjects`. */
export function dependencyProblems(
  items: Item[],
  paths: BacklogPaths,
  subjects = items,
): Finding[] {
  const graph = new Map(items.map((item) => [item.id, dependenciesOf(item)]));
  const unpadded = (id: string) => id.trim().replace(/^0+/, "");
  const lookalikes = new Map(items.map(({ id }) => [unpadded(id), id]));
  let archived: Set<string> | undefined;
  const exists = (id: string) => graph.has(id) || (archived ??= archivedIds(paths)).has(id);

  const missing = subjects.flatMap((item) =>
    dependenciesOf(item)
      .filter((id) => !exists(id))
      .map((id): Finding => {
        const lookalike = lookalikes.get(unpadded(id));
        const fix = lookalike ? `Use "${lookalike}".` : "Add that item, or drop the dependency.";
        const message = `Item ${item.id} depends on "${id}", which does not exist. ${fix}`;
        return { severity: "error", code: "MISSING_DEPENDENCY", message, itemId: item.id };
      }),
  );

  const concerned = new Set(subjects.map(({ id }) => id));
  const cycles = findTangles(graph)
    .filter(({ members }) => members.some((id) => concerned.has(id)))
    .map(({ cycle }): Finding => {
      const shown = [...cycle];
      if (cycle.length > LONGEST_CYCLE_SHOWN) shown.splice(5, cycle.length - 10, "…");
      const message = `Items depend on each other in a cycle: ${shown.join(" → ")}. Drop one of these dependencies.`;
      return { severity: "error", code: "DEPENDENCY_CYCLE", message, itemId: cycle[0] };
    });
  return [...missing, ...cycles];
}

/** Refuses a change that would leave one of `changed` unable to start. Older faults may stay. */
export function assertSoundDependencies(items: Item[], paths: BacklogPaths, changed: Item[]): void {
  const findings = dependencyProblems(items, paths, changed);
  if (findings.length > 0) throw findingsError("The backlog was not changed.", findings);
}

export function findingsError(heading: string, findings: Finding[]): RaufError {
  const lines = findings.slice(0, 10).map(({ message }) => message);
  if (findings.length > lines.length) lines.push(`… and ${findings.length - lines.length} more.`);
  return new RaufError("VALIDATION_ERROR", [heading, ...lines].join("\n  "), { findings });
}
