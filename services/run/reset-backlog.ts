import type { Item } from "../../schemas/backlog.ts";
import { resetRun } from "./reset-run.ts";
import { betweenRuns } from "../backlog/between-runs.ts";
import type { BacklogStore } from "../backlog/store.ts";
import { followGit } from "../backlog/landed/follow-git.ts";
import { archiveWhere, landedTest } from "../backlog/sweep.ts";

/** Readies a backlog for new work: forgets its run and archives its done items, or all of them. */
export async function resetBacklog(store: BacklogStore, { clear }: { clear: boolean }) {
  const { recovered, requeued, stalledReset, stateCleared } = await resetRun(store.paths);
  const isDone = ({ status }: Item) => status === "done";
  const archived = await betweenRuns(store, async () => {
    await followGit(store);
    return archiveWhere(store, clear ? () => true : await landedTest(store));
  });
  const sweptCount = archived.filter(isDone).length;
  return {
    sweptCount,
    clearedCount: archived.length - sweptCount,
    recoveredCount: recovered.length,
    requeuedCount: requeued.length,
    stalledResetCount: stalledReset,
    stateCleared,
  };
}
