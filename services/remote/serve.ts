import { RaufError } from "../../schemas/error.ts";
import { git } from "../git/git.ts";
import { deleteRefs } from "../git/trees.ts";
import { requireCheckout } from "../landing/readiness.ts";
import { tryLock, unlock } from "../process/file-lock.ts";
import { releaseProcesses, takeOverProcesses } from "../process/process-scope.ts";
import { stayAwake } from "../process/stay-awake.ts";
import { checkoutFiles } from "../store/checkout-files.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { WORKER_REFS } from "../store/remote-files.ts";
import { JOB_KINDS, type JobKind } from "./job.ts";
import { checkPush, ticketSchema } from "./parcel.ts";
import { openRepository } from "./repository.ts";
import { loadSdk, type ServerSettings, serverSettings } from "./sdk.ts";
import { HEARTBEAT_MS, takeJob, type WorkerScope } from "./take-job.ts";

export interface WorkerRequest extends Pick<WorkerScope, "name" | "slots" | "say"> {
  address: string;
  only?: JobKind;
  /** Ends the running jobs, which Temporal then gives to other workers. */
  stop: Promise<unknown>;
}

/** Takes jobs in this clone until it is stopped. */
export async function serveJobs(paths: BacklogPaths, request: WorkerRequest): Promise<void> {
  const checkout = requireCheckout(paths);
  const { top } = checkout;
  const repository = await openRepository(checkout);
  const server = await serverSettings(request.address, paths.projectPath);
  // Without these an agent's work could not be saved or sent.
  await git(top, ["var", "GIT_COMMITTER_IDENT"]);
  await checkPush(repository);

  // A run would use the same workspaces.
  const { runLock, processes } = checkoutFiles(checkout);
  const holder = tryLock(runLock, "worker");
  if (holder) {
    throw new RaufError(
      "LOCK_CONFLICT",
      `A run or a worker is using ${top} (pid ${holder.pid}). Start this worker in a clone of its own.`,
    );
  }
  const letSleep = stayAwake();
  try {
    await takeOverProcesses(processes);
    await poll({ ...request, checkout, repository }, server, paths.projectPath);
    releaseProcesses(processes);
    const refs = await git(top, ["for-each-ref", "--format=%(refname)", WORKER_REFS]);
    await deleteRefs(top, refs.split("\n").filter(Boolean));
  } finally {
    letSleep();
    unlock(runLock);
  }
}

async function poll(
  scope: WorkerScope & WorkerRequest,
  { settings, namespace }: ServerSettings,
  cwd: string,
) {
  const { DefaultLogger, NativeConnection, Runtime, Worker } = loadSdk("worker", cwd);
  const { Context } = loadSdk("activity", cwd);
  Runtime.install({ shutdownSignals: [], logger: new DefaultLogger("ERROR") });
  const connection = await NativeConnection.connect(settings);

  async function serve(kind: JobKind): Promise<void> {
    const taskQueue = scope.repository.queueOf(kind);
    const taken = new Set<number>();
    async function job(given: unknown): Promise<string> {
      const ticket = ticketSchema.parse(given);
      let slot = 0;
      while (taken.has(slot)) slot++;
      taken.add(slot);
      return takeJob(scope, { kind, slot }, ticket, Context.current()).finally(() =>
        taken.delete(slot),
      );
    }
    const worker = await Worker.create({
      connection,
      namespace,
      taskQueue,
      identity: scope.name,
      activities: { job },
      maxConcurrentActivityTaskExecutions: scope.slots,
      // A cancel arrives only as the answer to a heartbeat.
      maxHeartbeatThrottleInterval: HEARTBEAT_MS,
    });
    scope.say(
      `Worker ${scope.name} takes ${kind} from the queue ${taskQueue}, ${scope.slots} at a time.`,
    );
    await worker.runUntil(scope.stop);
  }

  await Promise.all((scope.only ? [scope.only] : JOB_KINDS).map(serve));
  await connection.close();
}
