import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { dispatch } from "../../../machines/loop/dispatch.ts";
import type { LoopEffects } from "../../../machines/loop/loop-effects.ts";
import { messageOf } from "../../../schemas/error.ts";
import { awaitsHuman } from "../../../schemas/item-facts.ts";
import { plural } from "../../../schemas/text.ts";
import { lookUpUsage } from "../../agent/usage-endpoint.ts";
import { notice } from "../../attempt/site.ts";
import { archivedIds, archivedItems } from "../../backlog/archive.ts";
import { sweepBacklog } from "../../backlog/sweep.ts";
import { git } from "../../git/git.ts";
import { NO_HOOKS } from "../../git/trees.ts";
import { currentBranch, headOfBranch } from "../../landing/branch.ts";
import { ownMessage, RECORD_BACKLOG } from "../../landing/commit-message.ts";
import { commitOwnFiles, excludeRuntimeFiles } from "../../landing/own-files.ts";
import { listParked, retireWork, workOf } from "../../store/parked.ts";
import { pruneSetAside } from "../../store/set-aside.ts";
import { providerNamedBy } from "../agents.ts";
import { BranchWatch } from "./branch-watch.ts";
import { settleItems } from "./parking.ts";
import type { RunScope } from "./run-scope.ts";

/** A timer stands still while the machine is suspended, so the wall clock is read this often. */
const CLOCK_CHECK_MS = 1000;

/** What the actors of the loop's chart do, apart from the review. */
export function loopEffects(scope: RunScope): Omit<LoopEffects, "review" | "addFindings"> {
  const { store, paths, checkout, branch } = scope;
  const watch = new BranchWatch(scope);
  const recordBacklog = async () => {
    if ((await currentBranch(checkout.top)) === branch) await recordOwnFiles(scope, RECORD_BACKLOG);
  };

  return {
    open: () => open(scope, watch),
    async usageCheck({ streamed }, signal) {
      const lookUps = scope.agents.inUse.map(async (agent) => ({
        provider: agent.provider,
        readings: (await lookUpUsage(agent, signal)) ?? [],
      }));
      return { usage: [...streamed, ...(await Promise.all(lookUps))], now: Date.now() };
    },
    async select(request, signal) {
      await watch.look();
      scope.poll();
      signal.throwIfAborted();
      return dispatch(request, {
        items: watch.items(),
        archived: archivedIds(paths),
        providerOf: providerNamedBy,
        now: Date.now(),
      });
    },
    wait: waitUntil,
    async sleep(time, signal) {
      await recordBacklog();
      return waitUntil(time, signal);
    },
    async close() {
      await scope.running.settled();
      await settleItems(scope);
      await store.endGuarding();
      await recordBacklog();
      return { questions: store.read().items.filter(awaitsHuman).length };
    },
  };
}

async function open(scope: RunScope, watch: BranchWatch) {
  const { store, checkout, marker, from, branch, options, paths } = scope;
  await excludeRuntimeFiles(checkout);
  const { recovered } = await settleItems(scope);
  if (from !== branch)
    await git(checkout.top, [...NO_HOOKS, "switch", "--quiet", "--create", branch]);
  await watch.look();
  const isNew = !store.isGuarded();
  if (marker.options?.autoSweep && isNew && options.review !== "alone") {
    await sweepBacklog(store, { minAgeDays: marker.options.sweepMinAgeDays }).then(
      ({ archivedCount }) =>
        archivedCount && notice(scope, `Archived ${plural(archivedCount, "done item")}.`),
      (error: unknown) =>
        notice(scope, `Auto-sweep failed: ${messageOf(error)}`, undefined, "warning"),
    );
  }
  if (isNew) await recordOwnFiles(scope, `${RECORD_BACKLOG} and set-up`);
  await store.beginGuarding();
  await Promise.all([retireUnusedWork(scope), pruneSetAside(paths)]);
  return { head: await headOfBranch(checkout, branch), landed: recovered };
}

/** A refusal is no reason to stop here. */
async function recordOwnFiles(scope: RunScope, subject: string): Promise<void> {
  const refusal = await commitOwnFiles(
    scope.paths,
    scope.checkout,
    ownMessage(subject, scope.options.commitMessage),
  );
  if (refusal !== undefined)
    notice(scope, `git refused to commit rauf's own files: ${refusal}`, undefined, "warning");
}

/** An item that was marked done by hand has not landed, and so still has its parked work. */
async function retireUnusedWork({ paths, store }: RunScope): Promise<void> {
  const parked = await listParked(paths);
  if (parked.length === 0) return;
  const { items } = store.read();
  const present = new Set(items.map(({ id }) => id));
  const archived = archivedItems(paths).filter(({ id }) => !present.has(id));
  for (const item of [...items, ...archived]) {
    if (item.status === "done" && workOf(item, parked))
      await retireWork(paths, item, { landed: false, parked });
  }
}

async function waitUntil({ until }: { until?: number }, signal: AbortSignal): Promise<undefined> {
  if (until === undefined) await once(signal, "abort");
  while (until !== undefined && Date.now() < until) {
    await delay(Math.min(until - Date.now(), CLOCK_CHECK_MS), undefined, { signal });
  }
}
