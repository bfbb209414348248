import "./chart.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import {
  type ChartArrow,
  type ChartState,
  type ChartText,
  isWithinState,
} from "../../../schemas/chart.ts";
import type { Transition } from "../../../schemas/dashboard.ts";
import { roundedPath } from "../shell/rounded-path.ts";
import { findArrow } from "./find-arrow.ts";

/** Any smaller, and the labels cannot be read. */
const LEAST_SCALE = 0.72;
const LONGEST_TAG = 14;

interface Props {
  machine: Transition["machine"];
  /** The last transition of each actor that runs this chart. */
  actors: Transition[];
  focus: Transition | undefined;
}

export function Statechart({ machine, actors, focus }: Props) {
  const chart = CHARTS[machine];
  const taken = new Set(actors.map((actor) => findArrow(chart, actor)));
  const focused = focus?.machine === machine ? focus : undefined;
  const focusArrow = focused && findArrow(chart, focused);
  const arrowClass = (arrow: ChartArrow) =>
    `arrow ${taken.has(arrow) ? "lit" : ""} ${arrow === focusArrow ? "focus" : ""}`;
  const within = ({ id }: ChartState) => actors.filter(({ to }) => isWithinState(to, id));
  const viewport = useRef<HTMLDivElement>(null);
  const shown = (focused ?? actors.toSorted((a, b) => b.seq - a.seq)[0])?.to;
  useLayoutEffect(() => reveal(viewport.current, shown), [shown]);

  return (
    <div class="chart-viewport" ref={viewport} tabIndex={0}>
      <svg
        style={{ minWidth: `${LEAST_SCALE * chart.width}px`, maxWidth: `${chart.width + 24}px` }}
        class={`chart ${machine}`}
        viewBox={`-8 -8 ${chart.width + 24} ${chart.height + 16}`}
        role="img"
        aria-label={`The ${machine} chart, in ${actors.map(({ to }) => to).join(", ") || "no state"}`}
      >
        {chart.states.map((state) => (
          <State state={state} active={within(state).length > 0} focus={state.id === focused?.to} />
        ))}
        {[...chart.arrows.filter((arrow) => !taken.has(arrow)), ...taken].map(
          (arrow) => arrow && <Arrow arrow={arrow} class={arrowClass(arrow)} />,
        )}
        {chart.arrows.map((arrow) => (
          <g class={arrowClass(arrow)}>
            <title>
              {arrow.moves
                .map((move) => `${move.source} → ${move.target}: ${move.label}`)
                .join("\n")}
            </title>
            {arrow.texts.map(({ x, y, width, height }) => (
              <rect x={x - 2} y={y} width={width + 4} height={height} rx={3} />
            ))}
            {arrow.texts.map(text)}
          </g>
        ))}
        {machine === "item" &&
          chart.states.map((state) =>
            tag(
              state,
              actors.filter(({ to }) => to === state.id),
            ),
          )}
      </svg>
    </div>
  );
}

/** Scrolls the chart, and not the page, until the state is in view. */
function reveal(viewport: HTMLElement | null, state: string | undefined): void {
  const box = viewport
    ?.querySelector(`[data-state="${CSS.escape(state ?? "")}"]`)
    ?.getBoundingClientRect();
  if (!viewport || !box) return;
  const view = viewport.getBoundingClientRect();
  /** How far the state's middle is from the view's, unless it is near enough. */
  const off = (start: number, size: number, viewStart: number, viewSize: number) => {
    const distance = start + size / 2 - (viewStart + viewSize / 2);
    return Math.abs(distance) > (viewSize - size) / 5 ? distance : 0;
  };
  viewport.scrollBy(
    off(box.x, box.width, view.x, view.width),
    off(box.y, box.height, view.y, view.height),
  );
}

function State({ state, active, focus }: { state: ChartState; active: boolean; focus: boolean }) {
  const { id, kind, initial, x, y, width, height, texts } = state;
  return (
    <g class={`state ${kind} ${active ? "active" : ""} ${focus ? "focus" : ""}`} data-state={id}>
      <rect x={x} y={y} width={width} height={height} rx={kind === "final" ? height / 2 : 9} />
      {initial && <circle cx={x} cy={y + height / 2} r={3.5} />}
      {texts.map(text)}
    </g>
  );
}

function Arrow({ arrow: { points }, class: className }: { arrow: ChartArrow; class: string }) {
  const [before = { x: 0, y: 0 }, tip = before] = points.slice(-2);
  const degrees = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  return (
    <g class={className}>
      <path d={roundedPath(points)} />
      <polygon
        points="0,0 -7,-3.5 -7,3.5"
        transform={`translate(${tip.x} ${tip.y}) rotate(${degrees})`}
      />
    </g>
  );
}

function text({ text: content, role, x, y, width, height }: ChartText) {
  return (
    <text
      class={role}
      x={x}
      y={y + height * 0.76}
      textLength={width}
      lengthAdjust="spacingAndGlyphs"
    >
      {content}
    </text>
  );
}

/** Says which item is in a state, or how many are. */
function tag({ x, y, width }: ChartState, actors: Transition[]) {
  const [{ itemId = "" } = {}] = actors;
  if (actors.length === 0) return null;
  const label = actors.length === 1 && itemId.length <= LONGEST_TAG ? itemId : `×${actors.length}`;
  const length = label.length * 7 + 9;
  return (
    <g class="tag" transform={`translate(${x + width + 12 - length} ${y - 8})`}>
      <rect width={length} height={16} rx={8} />
      <text x={length / 2} y={12}>
        {label}
      </text>
    </g>
  );
}
