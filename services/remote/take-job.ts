import type { Context } from "@temporalio/activity";
import { messageOf } from "../../schemas/error.ts";
import type { Checkout } from "../git/checkout.ts";
import { setRef } from "../git/trees.ts";
import { WORKER_REFS } from "../store/remote-files.ts";
import { doJob } from "./do-job.ts";
import type { Job, JobKind } from "./job.ts";
import { fetchParcel, pushReply, type Ticket } from "./parcel.ts";
import { newProgress } from "./progress.ts";
import type { Repository } from "./repository.ts";

export const HEARTBEAT_MS = 500;

export interface WorkerScope {
  name: string;
  checkout: Checkout;
  repository: Repository;
  slots: number;
  say: (line: string) => void;
}

/** Fetches a job, does it and pushes the reply, whose commit it gives. */
export async function takeJob(
  { name, checkout, repository, slots, say }: WorkerScope,
  { kind, slot }: { kind: JobKind; slot: number },
  ticket: Ticket,
  context: Context,
): Promise<string> {
  const signal = context.cancellationSignal;
  const progress = newProgress(name);
  const heartbeat = setInterval(() => context.heartbeat(progress), HEARTBEAT_MS);
  const ref = `${WORKER_REFS}/${kind}-${slot}`;
  let subject = `Job ${ticket.id}`;
  try {
    const job = await fetchParcel<Job>(repository, ticket, ticket.commit);
    // It also tells the next fetch which commits are here already.
    await setRef(checkout.top, ref, ticket.commit);
    const { task } = job;
    subject =
      task.kind === "attempts"
        ? `Attempt at item ${task.copy.itemId}`
        : `Verify of item ${task.job.itemId}`;
    say(`${subject}: started`);
    const reply = await doJob(job, { checkout, slot, slots, ref, progress, signal });
    // Only a run that has cancelled the job wants half of it. Otherwise it is another worker's now.
    if (!context.cancellationDetails?.cancelRequested) signal.throwIfAborted();
    const { capture, verified } = reply;
    const made =
      capture?.work.commit ?? (verified?.kind === "passed" ? verified.commit : undefined);
    const commit = await pushReply(repository, ticket, reply, made ? [made] : []);
    say(`${subject}: ${reply.error ?? (signal.aborted ? "stopped" : "finished")}`);
    return commit;
  } catch (error) {
    say(`${subject}: ${signal.aborted ? "stopped" : messageOf(error)}`);
    signal.throwIfAborted();
    // Temporal stores this text, and git's own may hold the remote's password.
    throw new Error(`The job failed on the worker ${name}, which has printed why.`);
  } finally {
    clearInterval(heartbeat);
  }
}
