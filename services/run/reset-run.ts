import { existsSync } from "node:fs";
import type { EventBody } from "../../schemas/events.ts";
import { isDeferred } from "../../schemas/item-facts.ts";
import { redactor } from "../system/secrets.ts";
import { BacklogStore } from "../backlog/store.ts";
import { currentBranch, leftTheBranch } from "../landing/branch.ts";
import { runMovedHeadLast } from "../git/history.ts";
import { usersChanges } from "../landing/own-files.ts";
import { survey } from "../git/survey.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { requireMarker } from "../store/settings.ts";
import { inspectLock } from "../store/run-lock.ts";
import { appendLogLine } from "../store/text-log.ts";
import { describeEvent } from "../events/event-text.ts";
import { remove } from "../system/files.ts";
import { Repository } from "./slots/repository.ts";
import { clearUp } from "./clear-up.ts";
import { resolveOptions } from "./options.ts";
import { withRequeued } from "./requeue.ts";
import { takeOver } from "./take-over.ts";

/** Settles whatever the last run has left, parks its unfinished work, and forgets the run. */
export async function resetRun(paths: BacklogPaths) {
  const lockCleared = inspectLock(paths).stale;
  const store = new BacklogStore(paths);
  store.read();
  const { checkout, records, release } = await takeOver(paths);
  try {
    const current = await currentBranch(checkout.top);
    const branch = records[0]?.branch ?? current ?? "";
    if (records.length > 0 && branch !== current && !(await runMovedHeadLast(checkout.top))) {
      throw leftTheBranch(checkout, branch);
    }
    const options = resolveOptions(paths, requireMarker(paths), {}, []);
    const log = (event: EventBody) => appendLogLine(paths, describeEvent(event) ?? event.type);
    const { recovered, stalled } = await clearUp(
      new Repository(store, { branch, runId: "", options, redact: redactor() }, log),
    );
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
    const changes = await usersChanges(paths, checkout, await survey(checkout.top));
    return {
      recovered,
      requeued,
      keptBlocked: items.filter((item) => item.status === "blocked").map((item) => item.id),
      stalledReset: stalled.length,
      lockCleared,
      stateCleared,
      treeClean: changes.length === 0,
    };
  } finally {
    release();
  }
}
