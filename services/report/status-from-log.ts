import type { LoopEvent } from "../../schemas/events.ts";
import type { LoopState } from "../../schemas/state.ts";
import { linesBackward, withOpenFile } from "../events/lines.ts";

/** A run longer than this keeps its status, but loses its start time. */
const MOST_LINES = 20_000;

/** The contract's patterns. Anchored, so that a title or an agent's words cannot pass for one. */
const PATTERNS: [RegExp, (numbers: number[], time: string) => Partial<LoopState>][] = [
  [
    /^Loop started \(maxIterations=(\d+)\)/,
    ([maxIterations], startedAt) => ({ status: "running", maxIterations, startedAt }),
  ],
  [
    /^--- Iteration (\d+) \/ (\d+) ---/,
    ([iteration, maxIterations]) => ({ status: "running", iteration, maxIterations }),
  ],
  [/^Item [^:]+ completed: /, () => ({ lastSignal: "clean" })],
  [/^Item [^:]+ blocked: /, () => ({ lastSignal: "blocked" })],
  [/^Item [^:]+ needs human input: /, () => ({ lastSignal: "needs_human" })],
  [/^Loop completed/, (_, updatedAt) => ({ status: "complete", updatedAt })],
  [/^Max iterations reached/, (_, updatedAt) => ({ status: "limit_reached", updatedAt })],
];

export type KnownState = Pick<LoopState, "status"> & Partial<LoopState>;

/** The last run without `state.json`: what `rauf.log` says, and its closing event if it has one. */
export function stateFromLog(file: string, ending?: LoopEvent): KnownState | undefined {
  let state = ending ? stateAfter(ending) : {};
  withOpenFile(file, (descriptor) => {
    let read = 0;
    for (const { text } of linesBackward(descriptor)) {
      // Lines come newest first, so the first value found for a field stands.
      state = { ...factsIn(text), ...state };
      if (state.startedAt !== undefined || ++read > MOST_LINES) return;
    }
  });
  return state.status && { ...state, status: state.status };
}

function factsIn(line: string): Partial<LoopState> {
  const [, time = "", message = ""] = /^\[([\d-]{10} [\d:]{8})\] (.*)/.exec(line) ?? [];
  for (const [pattern, facts] of PATTERNS) {
    const match = pattern.exec(message);
    if (match) return facts(match.slice(1).map(Number), new Date(time).toJSON());
  }
  return {};
}

function stateAfter(ending: LoopEvent): Partial<LoopState> {
  switch (ending.type) {
    case "loop_limited":
      return { status: ending.status, sleepUntil: ending.sleepUntil };
    case "loop_error":
      return { status: "error", error: ending.error };
    case "loop_paused":
      return { status: "paused_human" };
    case "loop_cancelled":
      return { status: "paused" };
    default:
      return { status: "complete" };
  }
}
