import { itemAddress } from "../../../machines/queue/messages.ts";
import { findingsOf, type LoopContext } from "../../../machines/loop/loop-context.ts";
import { countsOf } from "../../../machines/loop/loop-endings.ts";
import type { ControlEvent } from "../../../schemas/control.ts";
import { messageOf, RaufError } from "../../../schemas/error.ts";
import { endsRun, type EventBody } from "../../../schemas/events.ts";
import type { LoopResult } from "../../../schemas/state.ts";
import { siteOf, usersSecrets } from "../../attempt/site.ts";
import type { BacklogStore } from "../../backlog/store.ts";
import { stayAwake } from "../../process/stay-awake.ts";
import { openLink, Workers } from "../../remote/workers.ts";
import { commandFor } from "../../store/paths.ts";
import { rotateLogs } from "../../events/event-writer.ts";
import { Journal, type LoopActor } from "../journal/journal.ts";
import { deferred } from "../../system/deferred.ts";
import { RunningEffects } from "../effects/running-effects.ts";
import { ActivityBoard } from "../effects/activity.ts";
import { providerNamedBy } from "../agents.ts";
import { collect } from "../inbox.ts";
import { loopLogic } from "../effects/loop-logic.ts";
import type { RunScope } from "../effects/run-scope.ts";
import { takeUpJobs } from "../effects/on-workers.ts";
import { saveFlags } from "../options.ts";
import type { Launch } from "./preflight.ts";
import { openPublisher } from "../journal/publisher.ts";
import type { RunHandle, RunRequest } from "../run-request.ts";
import { answerEvent } from "../stopped-loop.ts";
import type { Takeover } from "./take-over.ts";

const POLL_MS = 125;

/** Joins the charts to their effects and to the journal, and sets the loop going. */
export async function launch(
  request: RunRequest,
  checked: Launch,
  store: BacklogStore,
  takeover: Takeover,
): Promise<RunHandle> {
  const { paths, verb } = request;
  const { marker, flags, setup, agents, from, crashed } = checked;
  const secrets = [
    ...agents.inUse.flatMap((agent) => agent.secrets),
    ...(await usersSecrets(takeover.checkout)),
  ];
  const { options, branch, startedAt: runId } = setup;
  const where = { paths, checkout: takeover.checkout };
  const link = options.temporal === undefined ? undefined : await openLink(where, options.temporal);
  const takenUp = await takeUpJobs(store, marker, options);
  if (verb !== "review") saveFlags(paths, flags);
  if (!crashed) rotateLogs(paths);

  const publisher = openPublisher(request, flags.notifyCmd ?? marker.options?.notifyCmd, takeover);
  const ending = deferred<void>();
  const journal = new Journal(paths, {
    failed: ending.reject,
    written(events) {
      publisher.publish(events, actor.getSnapshot());
      if (events.some(endsRun)) ending.resolve();
    },
  });

  function deliver(event: ControlEvent): void {
    actor.send(event.type === "ANSWER" ? answerEvent(store, event.itemId) : event);
    journal.flush();
  }

  let loadsSeen = store.loads;
  function poll(): void {
    collect(paths, deliver);
    const items = store.isGuarded() ? store.read().items : [];
    if (store.loads !== loadsSeen) {
      const pending = items.filter(({ status }) => status === "pending");
      const providers = new Set(pending.map((item) => providerNamedBy(item) ?? options.provider));
      actor.send({ type: "RECONSIDER", providers: [...providers] });
    }
    loadsSeen = store.loads;
  }

  const site = siteOf(paths, marker, options, { secrets, emit: journal.write });
  const activity = new ActivityBoard(paths.iterationStatus, journal.write);
  const running = new RunningEffects();
  const workers = link && new Workers(site, link, { marker, options });
  const scope: RunScope = {
    ...site,
    store,
    marker,
    agents,
    from,
    runId,
    branch,
    options,
    activity,
    running,
    workers,
    poll,
    reportStopped: (itemId, exited) =>
      (actor.system.get(itemAddress(itemId)) ?? actor).send(exited),
  };
  const logic = loopLogic(scope, journal.flush);
  const letSleep = stayAwake();
  const snapshot = crashed ?? (verb === "resume" ? takeover.saved?.snapshot : undefined);
  const actor = journal.follow(logic, { input: setup, snapshot, inspect: request.inspect });
  const poller = setInterval(() => journal.guard(poll), POLL_MS);
  for (const event of [...firstEvents(checked), ...takenUp]) journal.add(event);
  setGoing(actor, request, checked, store);
  journal.flush();

  async function finish(): Promise<LoopResult> {
    try {
      await ending.promise;
      return resultOf(actor.getSnapshot().context);
    } catch (cause) {
      // The run is left as a crash would leave it, but with no process behind.
      await running.settled();
      const error = `${messageOf(cause)}\nThe run has stopped where it stood. Continue it: ${commandFor(paths, "resume")}`;
      publisher.tell(journal.unwritable({ type: "loop_error", error }));
      throw new RaufError("RUN_HALTED", error);
    } finally {
      clearInterval(poller);
      letSleep();
      journal.close();
      await Promise.all([publisher.close(), workers?.close()]);
    }
  }

  const cancel = (now: boolean) => journal.guard(() => deliver({ type: "CANCEL", now }));
  return { started: true, cancel, finished: finish() };
}

function firstEvents({
  setup: { options, branch },
  crashed,
  sandbox,
  notices,
}: Launch): EventBody[] {
  const { maxIterations, model, provider, parallel, eager } = options;
  const restored = crashed && true;
  const started = { maxIterations, model, provider, branch, parallel, eager, sandbox, restored };
  return [{ type: "loop_started", ...started }, ...notices];
}

function setGoing(actor: LoopActor, request: RunRequest, checked: Launch, store: BacklogStore) {
  const { setup, crashed } = checked;
  // The effects of a restored snapshot are aborted by RESUME before they can begin.
  actor.start();
  for (const { itemId } of request.answers ?? []) actor.send(answerEvent(store, itemId));
  if (crashed) actor.send({ type: "RESUME", afterCrash: setup.options });
  else actor.send(request.verb === "resume" ? { type: "RESUME", setup } : { type: "START" });
}

function resultOf(context: LoopContext): LoopResult {
  const { needsHumanCount, ...counts } = countsOf(context);
  return {
    ...counts,
    cancelled: context.ending?.kind === "cancelled",
    needsHumanCount: needsHumanCount || undefined,
    deferredCount: context.deferredItems.length || undefined,
    reviewItemsCreated: findingsOf(context)?.itemsCreated,
    reviewSummary: findingsOf(context)?.summary,
  };
}
