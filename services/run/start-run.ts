import { isDeepStrictEqual } from "node:util";
import { RaufError } from "../../schemas/error.ts";
import { isLive } from "../../schemas/state.ts";
import { definedFields } from "../backlog/add-items.ts";
import { BacklogStore } from "../backlog/store.ts";
import { commandFor } from "../store/paths.ts";
import { requireMarker } from "../store/settings.ts";
import { inspectLock } from "../store/run-lock.ts";
import { isIn, readSavedRun } from "./journal/state-file.ts";
import { launch } from "./start/launch.ts";
import { preflight } from "./start/preflight.ts";
import { withRequeued } from "./requeue.ts";
import type { NotResumed, RunHandle, RunRequest } from "./run-request.ts";
import { post } from "./inbox.ts";
import { flagsOfLastRun } from "./options.ts";
import { goesOn } from "./stopped-loop.ts";
import { takeOver, waitForStoppingRun } from "./start/take-over.ts";

/** Starts a run in this process, or continues one that crashed. A refusal is thrown. */
export async function startRun(request: RunRequest): Promise<RunHandle | NotResumed> {
  const { paths } = request;
  const store = new BacklogStore(paths);
  // A crash of release 1.0 may have left the marker missing, until it has been put back.
  if (!store.isGuarded()) requireMarker(paths);
  await waitForStoppingRun(request);
  if (await resumeLiveLoop(request, store)) {
    if (goesOn(paths) || !request.answers?.length)
      return { started: false, reason: "loop_is_live" };
    // It came to its end just as it was answered.
    return startRun({ ...request, answers: [] });
  }

  const takeover = await takeOver(store);
  try {
    const checked = await preflight(request, store, takeover);
    const declined = "started" in checked;
    await store.update((backlog) => withRequeued(backlog, request));
    if (!declined) return await launch(request, checked, store, takeover);
    takeover.release();
    return checked;
  } catch (error) {
    takeover.release();
    throw error;
  }
}

/** A live loop can take answers, and be woken from a sleep or a back-off. */
async function resumeLiveLoop(request: RunRequest, store: BacklogStore): Promise<boolean> {
  const { paths, verb, answers = [] } = request;
  if (verb !== "resume" || !inspectLock(paths).alive) return false;
  const saved = readSavedRun(paths);
  if (!saved?.state || !isLive(saved.state.status)) return false;
  if (answers.length === 0 && !isIn(saved, "sleeping_limit", "running.backing_off")) return false;
  assertSameFlags(request);
  await store.update((backlog) => withRequeued(backlog, request));
  for (const answer of answers) await post(paths, { type: "ANSWER", ...answer });
  if (answers.length === 0) await post(paths, { type: "RESUME" });
  return true;
}

/** A run keeps its options for as long as it lives, so a new budget would be dropped without a word. */
function assertSameFlags({ paths, flags: { retryBlocked: _retry, ...flags } }: RunRequest): void {
  const saved = flagsOfLastRun(paths);
  if (isDeepStrictEqual({ ...saved, ...definedFields(flags) }, saved)) return;
  throw new RaufError(
    "LOCK_CONFLICT",
    `The loop is live, and cannot take other flags. Leave them out, or stop it first: ${commandFor(paths, "loop stop")}`,
  );
}
