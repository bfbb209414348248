import { setTimeout as delay } from "node:timers/promises";
import { RaufError } from "../../../schemas/error.ts";
import type { RunFlags } from "../../../schemas/run-options.ts";
import type { BacklogStore } from "../../backlog/store.ts";
import { currentBranch } from "../../landing/branch.ts";
import { requireCheckout } from "../../landing/readiness.ts";
import { buildReport } from "../../report/report.ts";
import { readSavedRun } from "../../run/journal/state-file.ts";
import { resolveOptions } from "../../run/options.ts";
import { requireMarker } from "../../store/settings.ts";
import { isOpen } from "../api/forge.ts";
import { publish, type Published, type PublishRequest } from "../publish.ts";
import { afterRun, type BudgetLeft, limitsOf } from "./budget.ts";
import { sync, type Synced } from "./sync.ts";

/** Checks appear some time after a push, one by one, so one green look proves nothing. */
const LOOKS_UNTIL_SURE = 4;

export interface WatchRequest extends Omit<PublishRequest, "confirm" | "split"> {
  flags: RunFlags;
  intervalMs: number;
  /** How long to wait for checks, or for a forge that is away. */
  patienceMs: number;
  /** Has one run, to its end. */
  run: (flags: RunFlags) => Promise<unknown>;
  onSync: (synced: Synced) => void;
  onPublish: (published: Published) => void;
}

export type WatchResult =
  | "green"
  | "closed"
  | "needs_you"
  | "out_of_budget"
  | "run_stopped"
  | "timed_out";

/** Syncs, runs and pushes until the pull requests are green and no feedback is left. It keeps no record of its own. */
export async function watch(
  store: BacklogStore,
  given: WatchRequest,
): Promise<Synced & { ending: WatchResult }> {
  const { paths } = store;
  const request = { ...given, agreedBranch: await currentBranch(requireCheckout(paths).top) };
  const { flags, intervalMs, patienceMs } = request;
  const taken: Synced["taken"] = [];
  let budget: BudgetLeft | undefined;
  let published: Published | undefined;
  let looks = 0;
  let deadline = 0;
  for (;;) {
    const synced = await outlasting(request, () => sync(store, request));
    request.onSync(synced);
    taken.push(...synced.taken);
    const end = (ending: WatchResult) => ({ ...synced, taken, ending });
    if (!synced.pullRequests.some(isOpen)) return end("closed");

    const { items } = await buildReport(paths, { store });
    const hasWork = items.some(({ outcome }) => outcome === "pending" || outcome === "in_progress");
    budget ??= resolveOptions(requireMarker(paths), flags, store.read().items);
    const limits = limitsOf(budget);
    if (hasWork && limits) await request.run({ ...flags, ...limits });
    const state = hasWork && limits ? readSavedRun(paths)?.state : undefined;
    if (state?.status === "paused") return end("run_stopped");
    if (state) budget = afterRun(budget, state);

    // The first time too, since an earlier watch may have been ended before its push.
    if (hasWork || !published) {
      published = await outlasting(request, () => publish(store, request));
      request.onPublish(published);
      if (hasWork && (!limits || state?.status === "limit_reached")) return end("out_of_budget");
      if (hasWork && state?.status !== "complete") return end("run_stopped");
      [looks, deadline] = [0, Date.now() + patienceMs];
    } else {
      const states = synced.pullRequests.flatMap(({ checks }) =>
        checks.map((check) => check.state),
      );
      looks = states.includes("pending") ? 0 : looks + 1;
      const isGreen =
        states.every((each) => each === "passed") &&
        items.every(({ outcome }) => outcome === "done" || outcome === "rejected") &&
        published.pullRequests.every(({ outcome }) => outcome !== "held_back");
      if (looks === LOOKS_UNTIL_SURE) return end(isGreen ? "green" : "needs_you");
      if (looks === 0 && Date.now() > deadline) return end("timed_out");
    }
    await delay(intervalMs, undefined, { signal: request.signal });
  }
}

/** Waits out a rate limit or an outage. Each step can safely be begun again. */
async function outlasting<T>(request: WatchRequest, step: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + request.patienceMs;
  for (;;) {
    try {
      return await step();
    } catch (error) {
      const retryInMs = error instanceof RaufError ? error.details?.retryInMs : undefined;
      if (typeof retryInMs !== "number" || Date.now() + retryInMs > deadline) throw error;
      request.notify("The forge is away, or limits the rate of requests. The watch goes on.");
      await delay(Math.max(retryInMs, request.intervalMs), undefined, { signal: request.signal });
    }
  }
}
