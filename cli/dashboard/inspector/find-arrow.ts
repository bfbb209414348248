import { type Chart, type ChartArrow, isWithinState } from "../../../schemas/chart.ts";
import type { Transition } from "../../../schemas/dashboard.ts";

/** The arrow that a transition took. A state's own goes before that of a state around it. */
export function findArrow(
  chart: Chart,
  { from, to, trigger }: Pick<Transition, "from" | "to" | "trigger">,
): ChartArrow | undefined {
  return chart.arrows
    .flatMap((arrow) => arrow.moves.map((move) => ({ arrow, ...move })))
    .filter(({ event }) => (event || "always") === trigger)
    .filter(({ source, target }) => isWithinState(from, source) && isWithinState(to, target))
    .toSorted((a, b) => b.source.length - a.source.length)[0]?.arrow;
}
