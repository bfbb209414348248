import { existsSync } from "node:fs";
import type { EventBody } from "../../schemas/events.ts";
import { isDeferred } from "../../schemas/item-facts.ts";
import { siteOf } from "../attempt/site.ts";
import { BacklogStore } from "../backlog/store.ts";
import { describeEvent } from "../events/event-text.ts";
import { statusOf } from "../git/status.ts";
import { finishRevert } from "../landing/finish-revert.ts";
import { usersChanges } from "../landing/own-files.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { inspectLock } from "../store/run-lock.ts";
import { requireMarker } from "../store/settings.ts";
import { appendLogLine } from "../store/text-log.ts";
import { remove } from "../system/files.ts";
import { takeUpJobs } from "./effects/on-workers.ts";
import { settleItems } from "./effects/parking.ts";
import { resolveOptions } from "./options.ts";
import { withRequeued } from "./requeue.ts";
import { takeOver } from "./start/take-over.ts";
import { filesOfFormat1 } from "../store/format-1.ts";

/** Settles whatever the last run has left, parks its unfinished work, and forgets the run. */
export async function resetRun(paths: BacklogPaths) {
  const lockCleared = inspectLock(paths).stale;
  const store = new BacklogStore(paths);
  store.read();
  const { checkout, release, notices } = await takeOver(store);
  try {
    await finishRevert(paths, checkout);
    const marker = requireMarker(paths);
    const emit = (event: EventBody) => appendLogLine(paths, describeEvent(event) ?? event.type);
    const options = resolveOptions(marker, {}, []);
    const site = siteOf(paths, marker, options, { emit });
    const takenUp = await takeUpJobs(store, marker, options);
    takenUp.forEach(emit);
    const { recovered, stalled } = await settleItems({ ...site, store });
    const requeued = store
      .read()
      .items.filter(isDeferred)
      .map((item) => item.id);
    const { items } = await store.update((backlog) =>
      withRequeued(backlog, { verb: "resume", flags: {} }),
    );
    await store.endGuarding();
    const stateCleared = existsSync(paths.state);
    for (const file of [paths.state, paths.done, paths.iterationStatus]) remove(file);
    const changes = await usersChanges(paths, checkout, await statusOf(checkout.top));
    return {
      recovered,
      requeued,
      keptBlocked: items.filter((item) => item.status === "blocked").map((item) => item.id),
      stalledReset: stalled.length,
      lockCleared,
      stateCleared,
      treeClean: changes.length === 0,
      notices: [...notices, ...takenUp.flatMap((event) => describeEvent(event) ?? [])],
    };
  } finally {
    release();
  }
}

/** Parks the edits that have no ref yet: in a workspace after a crash, or in a worktree of release 1.0. */
export async function parkLeftOvers(paths: BacklogPaths): Promise<void> {
  const store = new BacklogStore(paths);
  if (store.isGuarded()) await resetRun(paths);
  else if (paths.checkout && existsSync(filesOfFormat1(paths.checkout).worktrees))
    (await takeOver(store)).release();
}
