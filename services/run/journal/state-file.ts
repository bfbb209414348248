import { existsSync } from "node:fs";
import type { AnyStateNode, Snapshot } from "xstate";
import * as z from "zod";
import { itemMachine } from "../../../machines/item/item-machine.ts";
import type { LoopContext } from "../../../machines/loop/loop-context.ts";
import { loopMachine } from "../../../machines/loop/loop-machine.ts";
import { queueMachine } from "../../../machines/queue/queue-machine.ts";
import { isWithinState } from "../../../schemas/chart.ts";
import { type LoopEvent, loopEventSchema } from "../../../schemas/events.ts";
import { type LoopState, loopStateSchema } from "../../../schemas/state.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { writeAtomic } from "../../system/files.ts";
import { formatJson, readOwnJson } from "../../system/json-file.ts";
import { checksum } from "../../system/safe-name.ts";
import { VERSION } from "../../system/version.ts";
import { type LoopSnapshot, loopStateOf, pathOf } from "./loop-state.ts";

/** XState restores a snapshot of another chart without a word, and then hangs. */
const CHARTS = checksum(
  JSON.stringify([
    VERSION,
    ...[loopMachine, itemMachine, queueMachine].map(({ root }) => shapeOf(root)),
  ]),
);

export type PersistedLoop = Snapshot<unknown> &
  Pick<LoopSnapshot, "value"> & { context: LoopContext };

export interface SavedRun {
  /** Absent if the file is damaged. */
  state?: LoopState;
  /** Absent if it is missing, damaged or from another chart. */
  snapshot?: PersistedLoop;
  announced: LoopEvent[];
}

/**
 * `announced` are the events of this transition. They are appended to the log afterwards, or by
 * the next runner if this one dies first.
 */
export function writeState(
  paths: BacklogPaths,
  live: LoopSnapshot,
  snapshot: Snapshot<unknown>,
  announced: LoopEvent[],
): void {
  const { options } = live.context;
  const file = {
    ...loopStateOf(live),
    options,
    charts: CHARTS,
    checksum: checksumOf(snapshot),
    snapshot,
    announced,
  };
  writeAtomic(paths.state, formatJson(file));
}

export function readSavedRun(paths: BacklogPaths): SavedRun | undefined {
  if (!existsSync(paths.state)) return undefined;
  const state = readOwnJson(paths.state, loopStateSchema);
  const announced = z.array(loopEventSchema).safeParse(state?.announced).data ?? [];
  const snapshot =
    state?.charts === CHARTS && isWhole(state.snapshot, state.checksum)
      ? state.snapshot
      : undefined;
  return { state, snapshot, announced };
}

/** Whether the saved loop is in one of these states of its chart. */
export function isIn({ snapshot }: SavedRun, ...states: string[]): boolean {
  return snapshot !== undefined && states.some((state) => isWithinState(pathOf(snapshot), state));
}

function isWhole(snapshot: unknown, saved: unknown): snapshot is PersistedLoop {
  return snapshot !== undefined && saved === checksumOf(snapshot);
}

function checksumOf(snapshot: unknown): string {
  return checksum(JSON.stringify(snapshot));
}

function shapeOf(state: AnyStateNode): unknown {
  const invokes = state.invoke.map(({ id, src }) => [id, src]);
  return [state.key, invokes, Object.values(state.states).map(shapeOf)];
}
