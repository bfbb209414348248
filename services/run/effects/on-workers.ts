// The run's side of the attempts and verifies that workers do for it.
import type { AgentRun, VerifyResult } from "../../../machines/item/item-effects.ts";
import { messageOf } from "../../../schemas/error.ts";
import type { EventBody } from "../../../schemas/events.ts";
import type { Marker } from "../../../schemas/marker.ts";
import type { RunOptions } from "../../../schemas/run-options.ts";
import type { Capture } from "../../attempt/capture.ts";
import { notice, siteOf } from "../../attempt/site.ts";
import type { VerifyJob } from "../../attempt/verify-commit.ts";
import type { BacklogStore } from "../../backlog/store.ts";
import { commitHooksOf } from "../../git/settings.ts";
import { setRef } from "../../git/trees.ts";
import { jobRecords } from "../../remote/job-record.ts";
import type { AttemptTask, Reply } from "../../remote/job.ts";
import { openLink, Workers } from "../../remote/workers.ts";
import type { AttemptRecord } from "../../store/attempt-record.ts";
import { saveWork } from "../../store/parked.ts";
import { recordPass, verifyKey } from "../../store/passed-trees.ts";
import { adoptCapture } from "./item-work.ts";
import type { RunScope, Settling } from "./run-scope.ts";
import { announceAgent, type Request } from "./spawn-agent.ts";

export interface Verified {
  result: VerifyResult;
  /** Why a base that has failed may pass in the checkout. */
  advice: string[];
}

/** `commit` holds the tree that the agent is given. The worker also captures what it leaves. */
export async function agentOnWorker(
  scope: RunScope,
  workers: Workers,
  request: Request,
  { copy, record, commit }: Pick<AttemptTask, "copy" | "record"> & { commit: string },
  signal: AbortSignal,
): Promise<AgentRun> {
  const { itemId, provider } = request;
  let left: AgentRun["left"];
  async function keep({ capture }: Reply): Promise<void> {
    if (record && capture) left = await adopt(scope, record, capture);
  }
  const run = await announceAgent(scope, request, signal, async (given, listener) => {
    const task = { kind: "attempts", provider, copy, record, request: given } as const;
    const { agent } = await workers.run(
      { ...listener, itemId, task, commits: [commit], keep },
      signal,
    );
    if (!agent) throw new Error(`The worker ran no agent for item ${itemId}.`);
    return agent;
  });
  return { ...run, left };
}

export async function verifyOnWorker(
  { paths, checkout, emit, gitSettings }: RunScope,
  workers: Workers,
  job: VerifyJob,
  signal: AbortSignal,
): Promise<Verified> {
  const { itemId, commit, command, baseline, ref, message } = job;
  const hooks = commitHooksOf(checkout, await gitSettings());
  const task = {
    kind: "verifies",
    job,
    needsHooks: hooks !== undefined && message !== undefined,
  } as const;
  const began = (worker?: string) =>
    emit({ type: "verify_started", itemId, command, baseline, worker });
  async function keep({ verified }: Reply): Promise<void> {
    if (verified?.kind !== "passed" || signal.aborted) return;
    if (verified.commit === commit)
      recordPass(paths, await verifyKey(paths, commit, command), itemId);
    else if (ref) await setRef(checkout.top, ref, verified.commit);
  }
  const reply = await workers.run({ itemId, task, commits: [commit], began, keep }, signal);
  signal.throwIfAborted();
  const { verified, advice = [], events, progress } = reply;
  if (!verified) throw new Error(`The worker did not verify item ${itemId}.`);
  // The first start has been announced already.
  for (const event of events.filter(({ type }) => type !== "notice").slice(1))
    emit(event.type === "verify_started" ? { ...event, worker: progress.worker } : event);
  return { result: verified, advice: [`It ran on the worker ${progress.worker}.`, ...advice] };
}

/** Ends the jobs of a run that has died, and parks what their agents have done. Gives what to say. */
export async function takeUpJobs(store: BacklogStore, marker: Marker, options: RunOptions) {
  const events: EventBody[] = [];
  const takeUps = jobRecords(store.paths).map(async (record) => {
    const site = siteOf(store.paths, marker, options, { emit: (event) => events.push(event) });
    const { attempt, address, ticket } = record;
    async function keep({ capture, progress }: Reply): Promise<void> {
      if (!attempt || !capture || hasMovedOn(store, attempt)) return;
      await adopt({ ...site, store }, attempt, capture);
      notice(
        site,
        `Took up the work of ${progress.worker} on item ${attempt.itemId}.`,
        attempt.itemId,
      );
    }
    try {
      const workers = new Workers(site, await openLink(site, address), { marker, options });
      await workers.takeUp(record, keep).finally(() => workers.close());
    } catch (error) {
      const message = `The job ${ticket.id} of an earlier run could not be ended. The next run tries again. ${messageOf(error)}`;
      notice(site, message, undefined, "warning");
    }
  });
  await Promise.all(takeUps);
  return events;
}

async function adopt(scope: Settling, record: AttemptRecord, capture: Capture) {
  const { work: left, edited, problems } = capture;
  // Such a claim counts only once the files have been searched for conflict markers.
  const claim = left.conflicts.length > 0 ? undefined : left.claim;
  const work = await saveWork(scope.paths, record.ref, left, { ...left, claim });
  // It had no workspace here, so it must not free the record of one that has its slot.
  await adoptCapture(scope, { ...record, slot: -1 }, { ...capture, work });
  return { work: { ...work, claim: left.claim }, edited, problems };
}

/** A run may have worked on the item while the job could not be reached. */
function hasMovedOn(store: BacklogStore, { itemId, ref, facts }: AttemptRecord): boolean {
  const item = store.read().items.find(({ id }) => id === itemId);
  const hasOtherWork = ![undefined, ref, facts.earlier.at(-1)].includes(item?.parkedWork);
  return item === undefined || item.status === "done" || hasOtherWork;
}
