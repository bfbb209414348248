import type { Point } from "../../../schemas/chart.ts";

const CORNER = 7;

/** An SVG path along the points, with round corners. */
export function roundedPath(points: Point[]): string {
  const parts = points.map((point, index) => {
    const [previous, next] = [points[index - 1], points[index + 1]];
    if (!previous || !next) return `${previous ? "L" : "M"}${point.x} ${point.y}`;
    const towards = ({ x, y }: Point) => {
      const share = Math.min(0.5, CORNER / Math.hypot(x - point.x, y - point.y));
      return `${point.x + (x - point.x) * share} ${point.y + (y - point.y) * share}`;
    };
    return `L${towards(previous)}Q${point.x} ${point.y} ${towards(next)}`;
  });
  return parts.join("");
}
