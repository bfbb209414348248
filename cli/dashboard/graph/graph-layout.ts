import ELK, { type ElkNode } from "elkjs/lib/elk-api.js";
import type { Point } from "../../../schemas/chart.ts";
import { roundedPath } from "../shell/rounded-path.ts";
import { type Dependent, directEdges } from "./direct-edges.ts";

export const NODE = { width: 176, height: 62 };
/** Items that nothing connects are packed into rows of about this many. */
const COLUMNS = 6;

export interface GraphLayout {
  width: number;
  height: number;
  nodes: Map<string, Point>;
  edges: { from: string; to: string; top: number; bottom: number; path: string }[];
}

const ownScripts = window.trustedTypes?.createPolicy("elk", { createScriptURL: () => "/elk.js" });

/** In a worker, since a thousand items take seconds. An aborted layout never settles. */
export async function layOutGraph(items: Dependent[], signal: AbortSignal): Promise<GraphLayout> {
  const worker = new Worker(ownScripts?.createScriptURL("") ?? "/elk.js");
  signal.addEventListener("abort", () => worker.terminate());
  const ids = [...new Set(items.map(({ id }) => id))];
  const links = directEdges(items);
  const graph: ElkNode = {
    id: "graph",
    layoutOptions: {
      "elk.algorithm": "layered",
      "elk.direction": "DOWN",
      "elk.aspectRatio": String((2.5 * COLUMNS ** 2) / Math.max(COLUMNS, ids.length)),
      "elk.padding": "[top=0,left=0,bottom=0,right=0]",
      "elk.spacing.nodeNode": "14",
      "elk.spacing.componentComponent": "14",
      "elk.layered.mergeEdges": "true",
      "elk.layered.thoroughness": "2",
      "elk.layered.layering.strategy": "LONGEST_PATH_SOURCE",
      "elk.layered.nodePlacement.bk.fixedAlignment": "BALANCED",
      "elk.layered.spacing.nodeNodeBetweenLayers": "36",
      "elk.layered.spacing.edgeNodeBetweenLayers": "14",
    },
    children: ids.map((id) => ({ id: `item ${id}`, ...NODE })),
    edges: links.map(({ from, to }, index) => {
      return { id: `edge ${index}`, sources: [`item ${from}`], targets: [`item ${to}`] };
    }),
  };
  const laidOut = new ELK({ workerFactory: () => worker }).layout(graph);
  const {
    width = 0,
    height = 0,
    children,
    edges,
  } = await laidOut.finally(() => worker.terminate());
  return {
    width,
    height,
    nodes: new Map(children?.map(({ x = 0, y = 0 }, index) => [ids[index] ?? "", { x, y }])),
    edges: links.map((link, index) => {
      const points = (edges?.[index]?.sections ?? []).flatMap((section) => {
        return [section.startPoint, ...(section.bendPoints ?? []), section.endPoint];
      });
      const ys = points.map(({ y }) => y);
      return { ...link, top: Math.min(...ys), bottom: Math.max(...ys), path: roundedPath(points) };
    }),
  };
}
