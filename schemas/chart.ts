// A statechart as the build has laid it out. All coordinates are absolute, in pixels.

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** One line. It is drawn at exactly this width, so that no font can make two lines overlap. */
export interface ChartText extends Box {
  text: string;
  role: "name" | "actor" | "event";
}

export interface ChartState extends Box {
  /** Its path in the chart, such as `running.dispatching`. */
  id: string;
  /** A `group` is no state: it frames siblings that share a transition. */
  kind: "atomic" | "final" | "compound" | "group";
  initial: boolean;
  texts: ChartText[];
}

/** One transition of the machine's definition. */
export interface Move {
  source: string;
  target: string;
  /** The event's type. Empty for an eventless transition. */
  event: string;
  label: string;
}

/** One arrow, which may stand for several transitions. */
export interface ChartArrow {
  points: Point[];
  texts: ChartText[];
  moves: Move[];
}

export interface Chart {
  width: number;
  height: number;
  states: ChartState[];
  arrows: ChartArrow[];
}

/** Whether the state at `path` is `ancestor`, or lies in it. */
export function isWithinState(path: string, ancestor: string): boolean {
  return path === ancestor || path.startsWith(`${ancestor}.`);
}
