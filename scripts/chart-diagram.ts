import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from "xstate";

/** A chart as a Mermaid state diagram. An effect's failure always leads out, and is not drawn. */
export function chartDiagram(machine: AnyStateMachine): string {
  const { root } = machine;
  return ["stateDiagram-v2", ...indent([...statesIn(root), ...arrowsFrom(root)])].join("\n");
}

function statesIn(parent: AnyStateNode): string[] {
  const nested = Object.values(parent.states).filter((state) => state.type === "compound");
  return [
    ...parent.initial.target.map((state) => `[*] --> ${state.key}`),
    ...nested.flatMap((state) => [`state ${state.key} {`, ...indent(contentOf(state)), "}"]),
  ];
}

function contentOf(state: AnyStateNode): string[] {
  return [...statesIn(state), ...Object.keys(state.states)];
}

function arrowsFrom(state: AnyStateNode): string[] {
  const labels = new Map<string, Set<string>>();
  for (const { eventType, guard, target = [] } of [
    ...[...state.transitions.values()].flat(),
    ...(state.always ?? []),
  ]) {
    const condition = nameOf(guard);
    if (eventType.startsWith("xstate.error") || condition === "after a crash") continue;
    const event = eventType.startsWith("xstate.") ? "" : eventType;
    const label = [event, event && condition ? `(${condition})` : condition]
      .filter(Boolean)
      .join(" ");
    for (const { key, parent } of target) {
      if (parent === state && state.parent) continue;
      labels.set(key, (labels.get(key) ?? new Set()).add(label));
    }
  }
  const from = state.parent ? state.key : "any";
  const arrows = [...labels].map(([to, names]) => {
    const label = [...names].filter(Boolean).join(", ");
    return `${from} --> ${to}${label && `: ${label}`}`;
  });
  return [...arrows, ...Object.values(state.states).flatMap(arrowsFrom)];
}

function nameOf(guard: AnyTransitionDefinition["guard"]): string {
  if (typeof guard === "string") return guard;
  return typeof guard === "object" ? guard.type : "";
}

function indent(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
