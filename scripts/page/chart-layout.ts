import ELK, { type ElkExtendedEdge, type ElkNode } from "elkjs";
import type { AnyStateMachine } from "xstate";
import type { Chart, ChartArrow, ChartState } from "../../schemas/chart.ts";
import { type Link, outlineOf, type Shape } from "./chart-outline.ts";
import { blockSize, type Line, measure, stack } from "./chart-text.ts";

const PADDING = 10;
const STATE_HEIGHT = 36;

const SPACING = {
  "elk.spacing.nodeNode": "14",
  "elk.spacing.edgeNode": "10",
  "elk.spacing.edgeEdge": "8",
  "elk.spacing.edgeLabel": "3",
  "elk.spacing.nodeSelfLoop": "14",
  "elk.layered.spacing.nodeNodeBetweenLayers": "9",
  "elk.layered.spacing.edgeNodeBetweenLayers": "9",
  "elk.layered.spacing.edgeEdgeBetweenLayers": "6",
  "elk.layered.nodePlacement.strategy": "NETWORK_SIMPLEX",
};

export async function layOutChart(machine: AnyStateMachine): Promise<Chart> {
  const { shapes, links } = outlineOf(machine);
  const graph: ElkNode = {
    id: machine.id,
    layoutOptions: {
      ...SPACING,
      "elk.algorithm": "layered",
      "elk.direction": "DOWN",
      "elk.hierarchyHandling": "INCLUDE_CHILDREN",
      "elk.json.shapeCoords": "ROOT",
      "elk.json.edgeCoords": "ROOT",
      "elk.padding": "[top=4,left=4,bottom=4,right=4]",
    },
    children: shapes.map(toNode),
    edges: [...links.map(toEdge), ...shapes.flatMap((shape) => staggering(shape, links))],
  };
  const { width = 0, height = 0, children = [], edges = [] } = await new ELK().layout(graph);
  return {
    width: Math.ceil(width),
    height: Math.ceil(height),
    states: placeStates(shapes, children),
    arrows: links.map((link, index) => placeArrow(link, edges[index])),
  };
}

function toNode(shape: Shape): ElkNode {
  const { id, children } = shape;
  const { width, height } = blockSize(linesOf(shape));
  if (children.length === 0) return { id, width: width + 2 * PADDING, height: STATE_HEIGHT };
  const padding = `[top=${height + PADDING},left=${PADDING},bottom=${PADDING},right=${PADDING}]`;
  return {
    id,
    children: children.map(toNode),
    layoutOptions: { ...SPACING, "elk.padding": padding },
  };
}

function toEdge(link: Link, index: number): ElkExtendedEdge {
  const { width, height } = blockSize(labelOf(link));
  const layoutOptions = { "elk.edgeLabels.inline": "true" };
  return {
    id: `arrow-${index}`,
    // Turned round, so that the states stand in the order in which the machine defines them.
    sources: [link.backward ? link.target : link.source],
    targets: [link.backward ? link.source : link.target],
    labels: [{ text: "label", width: width + 4, height, layoutOptions }],
  };
}

/** Edges that are not drawn. They fold a wide row of a group's unconnected states into two. */
function staggering({ kind, children }: Shape, links: Link[]): ElkExtendedEdge[] {
  const ids = kind === "group" ? children.map(({ id }) => id) : [];
  const inner = links.filter(({ source, target }) => ids.includes(source) && ids.includes(target));
  const loose = ids.filter((id) =>
    inner.every(({ source, target }) => ![source, target].includes(id)),
  );
  return loose.flatMap((id, index) => {
    const above = loose[index - 1];
    return above && index % 2 === 1 ? { id: `below-${id}`, sources: [above], targets: [id] } : [];
  });
}

function placeStates(shapes: Shape[], nodes: ElkNode[]): ChartState[] {
  return shapes.flatMap((shape) => {
    const { id, kind, initial } = shape;
    const node = nodes.find((candidate) => candidate.id === id);
    const { x = 0, y = 0, width = 0, height = 0, children = [] } = node ?? {};
    const lines = linesOf(shape);
    const block = blockSize(lines);
    const texts =
      kind === "compound"
        ? stack(lines, x + PADDING + block.width / 2, y + PADDING / 2)
        : stack(lines, x + width / 2, y + (height - block.height) / 2);
    const state = { id, kind, initial, x, y, width, height, texts };
    return [state, ...placeStates(shape.children, children)];
  });
}

function placeArrow(link: Link, edge: ElkExtendedEdge | undefined): ChartArrow {
  const { x = 0, y = 0, width = 0 } = edge?.labels?.[0] ?? {};
  const points = (edge?.sections ?? [])
    .flatMap(({ startPoint, bendPoints = [], endPoint }) => [startPoint, ...bendPoints, endPoint])
    .map((point) => ({ x: Math.round(point.x), y: Math.round(point.y) }));
  if (link.backward) points.reverse();
  return { points, texts: stack(labelOf(link), x + width / 2, y), moves: link.moves };
}

function linesOf({ name, actor }: Shape): Line[] {
  return [...(name ? [measure(name, "name")] : []), ...(actor ? [measure(actor, "actor")] : [])];
}

/** One line for each event, with its guard on a line below. */
function labelOf({ moves }: Link): Line[] {
  const labels = [...new Set(moves.map(({ label }) => label))];
  // A guarded transition adds nothing to the picture beside an unguarded one of the same event.
  return labels
    .filter((label) => !labels.some((other) => label.startsWith(`${other} [`)))
    .flatMap((label) => label.split(/ (?=\[)|(?<=,) /))
    .map((text) => measure(text, "event"));
}
