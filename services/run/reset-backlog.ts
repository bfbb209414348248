import type { Item } from "../../schemas/backlog.ts";
import { resetRun } from "./reset-run.ts";
import { betweenRuns } from "../backlog/between-runs.ts";
import type { BacklogStore } from "../backlog/store.ts";
import { archiveWhere } from "../backlog/sweep.ts";

/** Readies a backlog for new work: forgets its run and archives its done items, or all of them. */
export async function resetBacklog(store: BacklogStore, { clear }: { clear: boolean }) {
  const { recovered, requeued, stalledReset, stateCleared } = await resetRun(store.paths);
  const isDone = ({ status }: Item) => status === "done";
  const archived = await betweenRuns(store, () =>
    archiveWhere(store, (item) => clear || isDone(item)),
  );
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
