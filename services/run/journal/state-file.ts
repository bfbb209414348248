import { existsSync } from "node:fs";
import type { AnyStateNode, Snapshot } from "xstate";
import * as z from "zod";
import { itemMachine } from "../../../machines/item-machine.ts";
import type { LoopContext } from "../../../machines/loop-context.ts";
import { loopMachine } from "../../../machines/loop-machine.ts";
import { type LoopEvent, loopEventSchema } from "../../../schemas/events.ts";
import { type LoopState, loopStateSchema } from "../../../schemas/state.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { writeAtomic } from "../../system/files.ts";
import { formatJson, readOwnJson } from "../../system/json-file.ts";
import { checksum } from "../../system/safe-name.ts";
import { VERSION } from "../../system/version.ts";
import { type LoopSnapshot, loopStateOf, pathOf } from "./loop-state.ts";

/** XState restores a snapshot of another chart without a word, and then hangs. */
const CHART = checksum(
  JSON.stringify([VERSION, shapeOf(loopMachine.root), shapeOf(itemMachine.root)]),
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
  const file = { ...loopStateOf(live), options, seal: sealOf(snapshot), snapshot, announced };
  writeAtomic(paths.state, formatJson(file));
}

export function readSavedRun(paths: BacklogPaths): SavedRun | undefined {
  if (!existsSync(paths.state)) return undefined;
  const state = readOwnJson(paths.state, loopStateSchema);
  const announced = z.array(loopEventSchema).safeParse(state?.announced).data ?? [];
  const snapshot = isSealed(state?.snapshot, state?.seal) ? state.snapshot : undefined;
  return { state, snapshot, announced };
}

export function isStopping({ snapshot }: SavedRun): boolean {
  return snapshot !== undefined && pathOf(snapshot).startsWith("stopping");
}

function isSealed(snapshot: unknown, seal: unknown): snapshot is PersistedLoop {
  return snapshot !== undefined && seal === sealOf(snapshot);
}

function sealOf(snapshot: unknown): string {
  return `${CHART}-${checksum(JSON.stringify(snapshot))}`;
}

function shapeOf(state: AnyStateNode): unknown {
  const invokes = state.invoke.map(({ id, src }) => [id, src]);
  return [state.key, invokes, Object.values(state.states).map(shapeOf)];
}
