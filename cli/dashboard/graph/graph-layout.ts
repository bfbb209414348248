// A layered drawing. ELK, which lays out the statecharts at build time, is ten times the page's size.
import { type Dependent, layer } from "./layers.ts";

export const NODE = { width: 176, height: 62 };
const GAP = { x: 14, y: 44 };
const SWEEPS = 4;
/** An edge across more rows than this gets no lane of its own, and passes behind the items. */
const LONGEST_LANE = 12;
/** For the items that nothing connects, unless the rest is wider. */
const LOOSE_COLUMNS = 6;

/** An item, or the lane of an edge that passes through a row. `x` is its middle. */
interface Cell {
  x: number;
  y: number;
  width: number;
  above: Cell[];
  below: Cell[];
}

export interface GraphLayout {
  width: number;
  height: number;
  nodes: Map<string, { x: number; y: number }>;
  edges: { from: string; to: string; top: number; bottom: number; path: string }[];
}

export function layOutGraph(items: Dependent[]): GraphLayout {
  const { depths, edges } = layer(items);
  const connected = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const rows: Cell[][] = [];
  const addCell = (depth: number, width: number): Cell => {
    const cell = { x: 0, y: depth * (NODE.height + GAP.y), width, above: [], below: [] };
    (rows[depth] ??= []).push(cell);
    return cell;
  };
  const depthOf = (id: string) => depths.get(id) ?? 0;
  const ids = [...new Set(items.map(({ id }) => id))];
  const nodes = new Map(
    ids.filter((id) => connected.has(id)).map((id) => [id, addCell(depthOf(id), NODE.width)]),
  );

  // The edges that leave one item share their lanes.
  const lanesFrom = new Map<string, Cell[]>();
  const routes = edges.map((edge) => {
    const between = depthOf(edge.to) - depthOf(edge.from) - 1;
    const length = between > LONGEST_LANE ? 0 : Math.max(0, between);
    const shared = lanesFrom.get(edge.from) ?? [];
    while (shared.length < length) shared.push(addCell(depthOf(edge.from) + 1 + shared.length, 0));
    lanesFrom.set(edge.from, shared);
    const lanes = shared.slice(0, length);
    const cells = [nodes.get(edge.from) ?? [], lanes, nodes.get(edge.to) ?? []].flat();
    for (const [index, cell] of cells.entries()) {
      cell.below.push(...cells.slice(index + 1, index + 2));
      cells[index + 1]?.above.push(cell);
    }
    return { ...edge, cells };
  });

  const width = arrange(rows);
  const loose = ids.filter((id) => !connected.has(id));
  const step = NODE.width + GAP.x;
  const columns = Math.min(loose.length, Math.max(LOOSE_COLUMNS, Math.floor(width / step)));
  const top = rows.length * (NODE.height + GAP.y);
  const placed: GraphLayout["nodes"] = new Map(nodes);
  for (const [index, id] of loose.entries()) {
    const x = Math.max(0, (width - columns * step + GAP.x) / 2) + (index % columns) * step;
    const y = top + Math.floor(index / columns) * (NODE.height + GAP.x);
    placed.set(id, { x: x + NODE.width / 2, y });
  }
  return {
    width: Math.max(width, columns * step - GAP.x),
    height: [...placed.values()].reduce((lowest, { y }) => Math.max(lowest, y + NODE.height), 0),
    nodes: placed,
    edges: routes.map(({ from, to, cells }) => {
      const ys = cells.map(({ y }) => y);
      return { from, to, top: Math.min(...ys), bottom: Math.max(...ys), path: pathThrough(cells) };
    }),
  };
}

/** Draws each cell towards its neighbours, first those on one side, then on both. Gives the width. */
function arrange(rows: Cell[][]): number {
  for (const row of rows) pack(row, new Map());
  for (let sweep = 0; sweep <= 2 * SWEEPS; sweep++) {
    const down = sweep % 2 === 0;
    const pulling = ({ above, below, width }: Cell) => {
      if (sweep <= SWEEPS) return down ? above : below;
      // A lane follows only what is above it, which keeps it straight.
      return width > 0 ? [...above, ...below] : above;
    };
    for (const row of down ? rows : rows.toReversed()) {
      pack(row, new Map(row.map((cell) => [cell, middleOf(pulling(cell)) ?? cell.x])));
    }
  }
  const cells = rows.flat();
  const left = cells.reduce((least, { x, width }) => Math.min(least, x - width / 2), Infinity);
  for (const cell of cells) cell.x -= left;
  return cells.reduce((most, { x, width }) => Math.max(most, x + width / 2), 0);
}

/** Puts each cell as near to its wish as the others allow: crowded ones move as a block. */
function pack(row: Cell[], wishes: Map<Cell, number>): void {
  const wishOf = (cell: Cell) => wishes.get(cell) ?? 0;
  row.sort((a, b) => wishOf(a) - wishOf(b));
  const blocks: { count: number; shift: number }[] = [];
  let edge = 0;
  for (const cell of row) {
    cell.x = edge + cell.width / 2;
    edge += cell.width + GAP.x;
    let block = { count: 1, shift: wishOf(cell) - cell.x };
    for (let last; (last = blocks.at(-1)) && last.shift > block.shift; blocks.pop()) {
      const count = last.count + block.count;
      block = { count, shift: (last.shift * last.count + block.shift * block.count) / count };
    }
    blocks.push(block);
  }
  const shifts = blocks.flatMap(({ count, shift }) => Array.from({ length: count }, () => shift));
  for (const [index, cell] of row.entries()) cell.x += shifts[index] ?? 0;
}

function middleOf(cells: Cell[]): number | undefined {
  return cells.length > 0 ? cells.reduce((sum, { x }) => sum + x, 0) / cells.length : undefined;
}

function pathThrough(cells: Cell[]): string {
  const curves = cells.map(({ x, y }, index) => {
    const previous = cells[index - 1];
    if (!previous) return `M${x} ${y + NODE.height}`;
    const start = previous.y + NODE.height;
    const middle = (start + y) / 2;
    return `V${start}C${previous.x} ${middle} ${x} ${middle} ${x} ${y}`;
  });
  return curves.join("");
}
