import type { LoopContext } from "../../machines/loop-context.ts";
import { countsOf } from "../../machines/loop-endings.ts";
import type { ControlEvent } from "../../schemas/control.ts";
import type { EventBody, LoopEvent } from "../../schemas/events.ts";
import type { LoopResult, LoopStatus } from "../../schemas/state.ts";
import { redactor } from "../agent/secrets.ts";
import type { BacklogStore } from "../backlog/store.ts";
import { endOwnProcesses } from "../process/process-scope.ts";
import { completeLog, rotateLogs } from "../state/event-writer.ts";
import { Journal } from "../state/journal.ts";
import { statusOf } from "../state/loop-state.ts";
import { registerLoop, unregisterLoop } from "../status/active-loops.ts";
import { describeEvent } from "../status/event-text.ts";
import { remove, writeAtomic } from "../system/files.ts";
import { Repository } from "../workspace/repository.ts";
import { ActivityBoard } from "./activity.ts";
import { collect } from "./inbox.ts";
import { loopLogic } from "./loop-logic.ts";
import { createNotifier, endsRun } from "./notify.ts";
import { saveFlags } from "./options.ts";
import type { Launch } from "./preflight.ts";
import type { RunHandle, RunRequest } from "./run-request.ts";
import { answerEvent } from "./stopped-loop.ts";
import type { Takeover } from "./take-over.ts";

const POLL_MS = 125;

/** Joins the charts to their effects and to the journal, and sets the loop going. */
export function launch(
  request: RunRequest,
  { marker, flags, setup, agents, from, saved, crashed, notices }: Launch,
  store: BacklogStore,
  takeover: Takeover,
): RunHandle {
  const { paths, verb, answers = [] } = request;
  const { options, branch, startedAt } = setup;
  if (verb !== "review") saveFlags(paths, flags);
  for (const file of [paths.done, paths.iterationStatus]) remove(file);
  completeLog(paths, saved?.announced ?? []);
  if (!crashed) rotateLogs(paths);

  const notifier = createNotifier(paths, flags.notifyCmd ?? marker.options?.notifyCmd);
  let settle = { rested: (_last: LoopEvent) => {}, failed: (_error: unknown) => {} };
  const ending = new Promise<LoopEvent>((rested, failed) => (settle = { rested, failed }));
  let registered: LoopStatus | undefined;
  const journal = new Journal(paths, {
    failed: settle.failed,
    written(events) {
      const status = statusOf(actor.getSnapshot());
      takeover.mirror();
      if (status !== registered) registerLoop(paths, (registered = status));
      for (const event of events) {
        request.onEvent?.(event);
        notifier.consider(event);
        if (endsRun(event)) settle.rested(event);
      }
    },
  });
  const emit = (event: EventBody) => {
    journal.add(event);
    journal.flush();
  };

  function deliver(event: ControlEvent): void {
    actor.send(event.type === "ANSWER" ? answerEvent(store, event.itemId) : event);
    journal.flush();
  }

  let loadsSeen = store.loads;
  function poll(): void {
    collect(paths, deliver);
    if (!store.isGuarded()) return;
    store.read();
    if (store.loads === loadsSeen) return;
    loadsSeen = store.loads;
    actor.send({ type: "BACKLOG_CHANGED" });
  }

  const redact = redactor(agents.inUse.flatMap((agent) => agent.secrets));
  const repository = new Repository(store, { branch, runId: startedAt, options, redact }, emit);
  const activity = new ActivityBoard(paths.iterationStatus, emit);
  const logic = loopLogic({ repository, marker, agents, from, activity, poll }, journal.flush);
  const snapshot = crashed ?? (verb === "resume" ? saved?.snapshot : undefined);
  const actor = journal.follow(logic, { input: setup, snapshot, inspect: request.inspect });
  const poller = setInterval(() => journal.guard(poll), POLL_MS);

  const { maxIterations, model, provider, parallel } = options;
  const restored = crashed && true;
  journal.add({ type: "loop_started", maxIterations, model, provider, branch, parallel, restored });
  for (const notice of notices) journal.add(notice);
  // The effects of a restored snapshot are aborted by RESUME before they can begin.
  actor.start();
  for (const { itemId } of answers) actor.send(answerEvent(store, itemId));
  if (crashed) actor.send({ type: "RESUME", afterCrash: options });
  else actor.send(verb === "resume" ? { type: "RESUME", setup } : { type: "START" });
  journal.flush();

  async function finish(): Promise<LoopResult> {
    try {
      writeAtomic(paths.done, `${describeEvent(await ending)}\n`, { sync: false });
      return resultOf(actor.getSnapshot().context);
    } catch (error) {
      await repository.slotsAreIdle();
      await endOwnProcesses();
      throw error;
    } finally {
      clearInterval(poller);
      journal.close();
      unregisterLoop(paths);
      takeover.release();
      await notifier.finished();
    }
  }

  const cancel = (now: boolean) => journal.guard(() => deliver({ type: "CANCEL", now }));
  return { started: true, cancel, finished: finish() };
}

function resultOf(context: LoopContext): LoopResult {
  const { needsHumanCount, ...counts } = countsOf(context);
  return {
    ...counts,
    cancelled: context.ending?.kind === "cancelled",
    needsHumanCount: needsHumanCount || undefined,
    deferredCount: context.deferredItems.length || undefined,
    reviewItemsCreated: context.review.findings?.itemsCreated,
    reviewSummary: context.review.findings?.summary,
  };
}
