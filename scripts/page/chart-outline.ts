import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from "xstate";
import { type ChartState, isWithinState, type Move } from "../../schemas/chart.ts";
import { groupBy } from "../../services/system/group-by.ts";

/** So many siblings with one transition in common are framed as a group. */
const GROUP_SIZE = 4;
/** A transition that so many states of a group have is drawn once, from the frame. */
const SHARED_BY = 3;

export interface Shape extends Pick<ChartState, "id" | "kind" | "initial"> {
  name: string;
  actor?: string;
  children: Shape[];
}

export interface Link {
  source: string;
  target: string;
  /** Whether it leads to a state that is defined earlier. */
  backward: boolean;
  moves: Move[];
}

/** What to draw for a machine: its states, and one link for each pair that transitions join. */
export function outlineOf(machine: AnyStateMachine): { shapes: Shape[]; links: Link[] } {
  const states = Object.values(machine.root.states);
  const moves = [...inheritedMoves(machine.root), ...states.flatMap(movesOf)];
  const shapes = states.map(shapeOf);
  const groups = findGroups(shapes, moves);
  const links = groupBy(moves, (move) => `${drawnFrom(move, groups, moves)} ${move.target}`);
  const framed = new Set(
    shapes.map((shape) => groups.find(({ children }) => children.includes(shape)) ?? shape),
  );
  const order = [...framed].flatMap(idsOf);
  return {
    shapes: [...framed],
    links: [...links].map(([ends, joined]) => {
      const [source = "", target = ""] = ends.split(" ");
      const backward = order.indexOf(target) < order.indexOf(source);
      return { source, target, backward, moves: joined };
    }),
  };
}

function idsOf({ id, children }: Shape): string[] {
  return [id, ...children.flatMap(idsOf)];
}

function shapeOf(state: AnyStateNode): Shape {
  const children = Object.values(state.states).map(shapeOf);
  const actors = state.invoke.flatMap(({ src }) => (typeof src === "string" ? src : []));
  return {
    id: pathOf(state),
    name: state.key,
    kind: children.length > 0 ? "compound" : state.type === "final" ? "final" : "atomic",
    initial: state.parent?.initial.target.includes(state) ?? false,
    actor: actors.join(", ") || undefined,
    children,
  };
}

function movesOf(state: AnyStateNode): Move[] {
  const own = [...state.transitions.values(), state.always ?? []].flatMap((choices) =>
    choices.flatMap((choice) => toMoves(state, choice, choices)),
  );
  return [...own, ...Object.values(state.states).flatMap(movesOf)];
}

/** The root's transitions, as transitions of each state that does not handle the event itself. */
function inheritedMoves(root: AnyStateNode): Move[] {
  return [...root.transitions].flatMap(([event, choices]) =>
    Object.values(root.states)
      .filter((state) => state.type !== "final" && !state.transitions.has(event))
      .flatMap((state) => choices.flatMap((choice) => toMoves(state, choice, choices))),
  );
}

function toMoves(
  source: AnyStateNode,
  choice: AnyTransitionDefinition,
  choices: AnyTransitionDefinition[],
): Move[] {
  const event = choice.eventType;
  const name = typeof choice.guard === "object" ? choice.guard.type : choice.guard;
  const guard = typeof name === "string" ? `[${name}]` : "";
  const outcome = /^xstate\.(done|error)\./.exec(event)?.[1];
  // Branches that follow an actor's end, or no event at all, are told apart by their guards alone.
  const branches = (outcome === "done" || event === "") && choices.length > 1;
  const label = branches ? guard || "[else]" : `${outcome ?? event} ${guard}`.trim();
  return (choice.target ?? []).map((target) => ({
    source: pathOf(source),
    target: pathOf(target),
    event,
    label,
  }));
}

/** The longest runs of top-level states that all leave for one state outside, in the same way. */
function findGroups(shapes: Shape[], moves: Move[]): Shape[] {
  const runs = [...groupBy(moves, wayOf).values()]
    .filter((alike) => alike.every(({ source, target }) => source !== target))
    .flatMap((alike) => runsOf(shapes, ({ id }) => alike.some(({ source }) => source === id)))
    .filter((run) => run.length >= GROUP_SIZE)
    .toSorted((a, b) => b.length - a.length);
  const groups: Shape[] = [];
  for (const children of runs) {
    if (groups.some((group) => group.children.some((shape) => children.includes(shape)))) continue;
    groups.push({
      id: `group-${groups.length}`,
      name: "",
      kind: "group",
      initial: false,
      children,
    });
  }
  return groups;
}

function runsOf(shapes: Shape[], belongs: (shape: Shape) => boolean): Shape[][] {
  const runs: Shape[][] = [[]];
  for (const shape of shapes) {
    if (belongs(shape)) runs.at(-1)?.push(shape);
    else runs.push([]);
  }
  return runs;
}

function drawnFrom(move: Move, groups: Shape[], moves: Move[]): string {
  const holds = (group: Shape, { source }: Move) =>
    group.children.some(({ id }) => isWithinState(source, id));
  const group = groups.find((candidate) => holds(candidate, move));
  if (!group || move.event.startsWith("xstate.done.")) return move.source;
  const alike = moves.filter((other) => wayOf(other) === wayOf(move) && holds(group, other));
  return alike.length >= SHARED_BY ? group.id : move.source;
}

function wayOf({ label, target }: Move): string {
  return `${label} ${target}`;
}

function pathOf(state: AnyStateNode): string {
  return state.path.join(".");
}
