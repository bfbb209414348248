import { existsSync } from "node:fs";
import type { Item } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import { awaitsHuman, summarize } from "../../schemas/item-facts.ts";
import { isLive, iterationStatusSchema, loopStateSchema } from "../../schemas/state.ts";
import {
  type DerivedLoopState,
  derivedLoopStateSchema,
  type DerivedStatus,
  type LockSummary,
} from "../../schemas/status.ts";
import { timeWorked, workedMs } from "../../schemas/timeline.ts";
import { BacklogStore } from "../backlog/store.ts";
import { readRun } from "../events/read-run.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { inspectLock } from "../store/run-lock.ts";
import { readOwnJson } from "../system/json-file.ts";
import { type KnownState, stateFromLog } from "./status-from-log.ts";

const FRESH_SECONDS = 60;

type BacklogReader = Pick<BacklogStore, "read">;

/** The status of a backlog, from its files alone. A caller that asks often passes its own store. */
export function deriveStatus(
  paths: BacklogPaths,
  store: BacklogReader = new BacklogStore(paths),
): DerivedStatus {
  const first = observe(paths);
  // A run that ended between the two reads of `observe` would look like a crash.
  const { state, stateSource, lock, crashed } = first.crashed ? observe(paths) : first;
  const installed = lock.alive || existsSync(paths.marker);
  const { items, problem } = readItems(store, installed && !state);
  const live = state !== undefined && isLive(state.status) && lock.alive;
  const failure = crashed ? "The runner died in the middle of the run." : problem;
  const failed = failure !== undefined && !live;
  const backlogSummary = summarize(items);
  // The log does not say which questions are still open.
  if (
    stateSource === "log-parsing" &&
    state?.status === "complete" &&
    backlogSummary.needsHuman > 0
  ) {
    state.status = "paused_human";
  }
  return {
    statusSchemaVersion: "1",
    loopState: installed ? (failed ? "ERROR" : stateFor(items, state)) : "NOT_INSTALLED",
    stateSource,
    iteration: state?.iteration ?? null,
    maxIterations: state?.maxIterations ?? null,
    currentItem: state?.currentItem ?? null,
    activeItems: live ? (state.activeItems ?? []) : [],
    lastSignal: state?.lastSignal ?? null,
    startedAt: state?.startedAt ?? null,
    ...elapsedIn(paths, state, live),
    backlogSummary,
    lock,
    health: live ? readHealth(paths) : null,
    sleepUntil: state?.sleepUntil ?? undefined,
    error: installed ? (failure ?? state?.error ?? undefined) : undefined,
    branch: state?.branch,
    reviewPending: state?.reviewPending || undefined,
    ...state?.spend,
    costIsEstimate: state?.costIsEstimate,
  };
}

function observe(paths: BacklogPaths) {
  const saved = readOwnJson(paths.state, loopStateSchema);
  const known = saved ?? stateFromLog(paths.log, readRun(paths.eventsLog).ending);
  const lock = inspectLock(paths);
  const stateSource: DerivedStatus["stateSource"] = saved
    ? "state.json"
    : known
      ? "log-parsing"
      : "none";
  const state = startingState(known, lock) ?? known;
  const crashed = state !== undefined && isLive(state.status) && !lock.alive;
  return { state, stateSource, lock, crashed };
}

/** A runner takes the lock before it writes a state. Until then the files are the last run's. */
function startingState(known: KnownState | undefined, lock: LockSummary): KnownState | undefined {
  const { alive, startedAt } = lock;
  if (!alive || startedAt === null || (known && isLive(known.status))) return undefined;
  return startedAt > (known?.updatedAt ?? "") ? { status: "starting", startedAt } : undefined;
}

/** The time worked. Without an event log, only the time from the start to the last write is known. */
function elapsedIn(paths: BacklogPaths, state: KnownState | undefined, live: boolean) {
  if (!state || state.status === "starting") return { elapsed: state ? 0 : null };
  const run = readRun(paths.eventsLog);
  if (!run.started) return { elapsed: secondsBetween(state.startedAt, state.updatedAt) };
  const worked = timeWorked(run.attempts(live));
  return { elapsed: Math.floor(workedMs(worked) / 1000), endUnknown: worked.endUnknown };
}

/** The backlog travels with the branch, and the run's files do not. */
function stateFor(items: Item[], state: KnownState | undefined): DerivedLoopState {
  const completed = new Set(state?.status === "complete" ? state.completedItems : []);
  const isOutdated = items.some(({ id, status }) => status === "pending" && completed.has(id));
  const asks = items.some(awaitsHuman);
  if (isOutdated) return asks ? "PAUSED_HUMAN" : "IDLE";
  // The last question may have been answered, unblocked or deleted since.
  return state?.status === "paused_human" && !asks ? "PAUSED" : derivedStateOf(state);
}

export function derivedStateOf(state: KnownState | undefined): DerivedLoopState {
  if (state?.status === "starting") return "RUNNING";
  return derivedLoopStateSchema.parse(state?.status.toUpperCase() ?? "IDLE");
}

/** No backlog and no trace of a run is a mistake in the command, not a state of the loop. */
function readItems(store: BacklogReader, mustExist: boolean) {
  try {
    return { items: store.read().items };
  } catch (error) {
    if (!(error instanceof RaufError) || (mustExist && error.code === "FILE_NOT_FOUND"))
      throw error;
    return { items: [], problem: error.message };
  }
}

function readHealth(paths: BacklogPaths): DerivedStatus["health"] {
  const iteration = readOwnJson(paths.iterationStatus, iterationStatusSchema);
  if (!iteration) return null;
  const now = new Date().toISOString();
  return {
    stuckWarning: iteration.stuckWarning,
    iterationFresh: (secondsBetween(iteration.updatedAt, now) ?? Infinity) < FRESH_SECONDS,
    lastActivityAt: iteration.lastActivityAt,
    secondsSinceActivity: secondsBetween(iteration.lastActivityAt, now) ?? 0,
  };
}

function secondsBetween(start = "", end = ""): number | null {
  const ms = Date.parse(end) - Date.parse(start);
  return Number.isNaN(ms) ? null : Math.max(0, Math.floor(ms / 1000));
}
