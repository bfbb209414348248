import { type LoopState, type LoopStatus, loopStatusSchema } from "../../schemas/state.ts";
import { linesBackward, withOpenFile } from "../events/lines.ts";

/** A run longer than this keeps its status, but loses its start time. */
const MOST_LINES = 20_000;

// Anchored, so that an item's title or an agent's words cannot pass for one of them.
const STATUSES: [RegExp, LoopStatus][] = [
  [/^Loop completed.*awaiting an answer$|^Loop paused/, "paused_human"],
  [/^Loop completed/, "complete"],
  [/^Max iterations reached/, "limit_reached"],
  [/^Loop error:|^Circuit breaker:/, "error"],
  [/^Loop cancelled/, "paused"],
  [/^Sleeping until/, "sleeping_limit"],
  [/^Review started/, "reviewing"],
  [/^Loop started|^--- Iteration|^Woke up|^Review (?:completed|failed)/, "running"],
];
const SIGNALS: [RegExp, string][] = [
  [/^Item [^:]+ completed: /, "clean"],
  [/^Item [^:]+ blocked: /, "blocked"],
  [/^Item [^:]+ needs human input: /, "needs_human"],
];

export type KnownState = Pick<LoopState, "status"> & Partial<LoopState>;

/** What `rauf.log` says about its last run, read from the end back to that run's start. */
export function stateFromLog(file: string): KnownState | undefined {
  const state: Partial<LoopState> = {};
  withOpenFile(file, (descriptor) => {
    let read = 0;
    for (const { text } of linesBackward(descriptor)) {
      const [, time, message] = /^\[(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)\] (.*)/.exec(text) ?? [];
      if (time && message) absorb(state, time, message);
      if (state.startedAt !== undefined || ++read > MOST_LINES) return;
    }
  });
  return state.status && { ...state, status: state.status };
}

/** Lines come newest first, so the first value found for a field stands. */
function absorb(state: Partial<LoopState>, time: string, message: string): void {
  if (state.status === undefined) {
    state.status = statusOf(message);
    if (state.status === "error") state.error = message.replace(/^Loop error: /, "");
    if (state.status) state.updatedAt = new Date(time).toJSON();
  }
  state.lastSignal ??= SIGNALS.find(([pattern]) => pattern.test(message))?.[1];
  const iteration = /^--- Iteration (\d+) \/ (\d+) ---/.exec(message);
  if (iteration) {
    state.iteration ??= Number(iteration[1]);
    state.maxIterations ??= Number(iteration[2]);
  }
  const start = /^Loop started \(maxIterations=(\d+)\)/.exec(message);
  if (start) {
    state.maxIterations ??= Number(start[1]);
    state.startedAt = new Date(time).toJSON();
  }
}

function statusOf(message: string): LoopStatus | undefined {
  const halted = /^Loop halted \((\w+)\)/.exec(message);
  return halted
    ? loopStatusSchema.safeParse(halted[1]).data
    : STATUSES.find(([pattern]) => pattern.test(message))?.[1];
}
