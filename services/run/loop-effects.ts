import { setTimeout as delay } from "node:timers/promises";
import { dispatch } from "../../machines/dispatch.ts";
import type { LoopEffects } from "../../machines/loop-effects.ts";
import { messageOf } from "../../schemas/error.ts";
import { awaitsHuman } from "../../schemas/item-facts.ts";
import { plural } from "../../schemas/text.ts";
import { lookUpUsage } from "../agent/usage-endpoint.ts";
import { archivedIds, archivedItems } from "../backlog/archive.ts";
import { sweepBacklog } from "../backlog/sweep.ts";
import { currentBranch } from "../landing/branch.ts";
import { git } from "../git/git.ts";
import { excludeRuntimeFiles } from "../landing/own-files.ts";
import { retireParked } from "../store/retire-parked.ts";
import { pruneSetAside } from "../store/set-aside.ts";
import { createMutex } from "../system/mutex.ts";
import { headOfBranch } from "./slots/prepare.ts";
import type { Repository } from "./slots/repository.ts";
import { providerNamedBy } from "./agents.ts";
import { clearUp, recordOwnFiles } from "./clear-up.ts";
import { review } from "./review.ts";
import type { RunScope } from "./run-scope.ts";

/** A timer stands still while the machine is suspended, so the wall clock is read this often. */
const CLOCK_CHECK_MS = 1000;

/** What each actor of the loop's chart does. */
export function loopEffects(scope: RunScope): LoopEffects {
  const { repository } = scope;
  const { store, paths, top, run } = repository;
  // Leaving a state does not wait for its effect, and these all write to the checkout.
  const inTurn = createMutex();
  const recordBacklog = async () => {
    if ((await currentBranch(top)) === run.branch)
      await recordOwnFiles(repository, "record the backlog");
  };

  return {
    open: (_, signal) => inTurn(() => open(scope, signal)),
    async usageCheck({ streamed }, signal) {
      const lookUps = scope.agents.inUse.map(async (agent) => ({
        provider: agent.provider,
        readings: (await lookUpUsage(agent, signal)) ?? [],
      }));
      return {
        kind: "usage",
        usage: [...streamed, ...(await Promise.all(lookUps))],
        now: Date.now(),
      };
    },
    async select(request, signal) {
      scope.poll();
      signal.throwIfAborted();
      const { items } = store.read();
      const archived = archivedIds(paths);
      return dispatch(request, { items, archived, providerOf: providerNamedBy, now: Date.now() });
    },
    wait: waitUntil,
    async sleep(time, signal) {
      await inTurn(recordBacklog);
      return waitUntil(time, signal);
    },
    review: (request, signal) => inTurn(() => review(scope, request, signal)),
    close: () =>
      inTurn(async () => {
        await clearUp(repository);
        await store.endGuarding();
        await recordBacklog();
        return { kind: "closed", questions: store.read().items.filter(awaitsHuman).length };
      }),
  };
}

async function open({ repository, marker, from }: RunScope, signal: AbortSignal) {
  const { store, top, run } = repository;
  await excludeRuntimeFiles(repository);
  await clearUp(repository);
  if (from !== run.branch) await git(top, ["switch", "--quiet", "--create", run.branch]);
  if (marker.options?.autoSweep && !store.isGuarded() && run.options.review !== "alone") {
    await sweepBacklog(store, { minAgeDays: marker.options.sweepMinAgeDays }).then(
      ({ archivedCount }) =>
        archivedCount && repository.notice(`Archived ${plural(archivedCount, "done item")}.`),
      (error: unknown) =>
        repository.notice(`Auto-sweep failed: ${messageOf(error)}`, undefined, "warning"),
    );
  }
  await store.beginGuarding();
  await Promise.all([
    recordOwnFiles(repository, "record the backlog and set-up", signal),
    pruneRefs(repository),
  ]);
  return { kind: "opened", head: await headOfBranch(repository) } as const;
}

/** An item that was marked done by hand has not landed, and so still has its parked work. */
async function pruneRefs(repository: Repository): Promise<void> {
  const { paths, store } = repository;
  const [parked] = await Promise.all([repository.allParkedWork(), pruneSetAside(paths)]);
  if (parked.length === 0) return;
  const { items } = store.read();
  const present = new Set(items.map(({ id }) => id));
  const archived = archivedItems(paths).filter(({ id }) => !present.has(id));
  const done = [...items, ...archived].filter(({ status }) => status === "done");
  await retireParked(paths, parked, done);
  repository.parkedWorkChanged();
}

async function waitUntil({ until }: { until?: number }, signal: AbortSignal) {
  if (until === undefined) return new Promise<never>(() => {});
  while (Date.now() < until) {
    await delay(Math.min(until - Date.now(), CLOCK_CHECK_MS), undefined, { signal });
  }
  return { kind: "woke" } as const;
}
