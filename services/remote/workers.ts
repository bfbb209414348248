import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import { notice, type Site } from "../attempt/site.ts";
import { backlogNameOf } from "../store/own-paths.ts";
import { writeAtomic } from "../system/files.ts";
import { JobFollower } from "./follow-job.ts";
import { type JobRecord, removeJobRecord, writeJobRecord } from "./job-record.ts";
import type { Job, Reply, Task } from "./job.ts";
import { fetchParcel, packJob, pushJob, removeParcels } from "./parcel.ts";
import { type Listener, progressReader } from "./progress.ts";
import { openRepository, type Repository } from "./repository.ts";
import { connect, type Server } from "./server.ts";

export interface JobOrder extends Listener {
  itemId: string;
  task: Task;
  /** Those that the worker needs. */
  commits: string[];
  /** Saves what the reply brings, also after an abort. Until it ends, a crash loses nothing. */
  keep: (reply: Reply) => Promise<void>;
}

export interface Link {
  repository: Repository;
  server: Server;
}

/** Refuses if the repository or the server is not fit for workers. */
export async function openLink(
  { checkout, paths }: Pick<Site, "checkout" | "paths">,
  address: string,
) {
  const repository = await openRepository(checkout);
  return { repository, server: await connect(address, paths.projectPath) };
}

/** The workers, as one run sees them. */
export class Workers {
  readonly #site: Site;
  readonly #link: Link;
  readonly #settings: Pick<Job, "marker" | "options">;
  readonly #follower: JobFollower;
  readonly #clearing = new Set<Promise<void>>();
  readonly #said = new Set<string>();

  constructor(site: Site, link: Link, { marker, options }: Pick<Job, "marker" | "options">) {
    this.#site = site;
    this.#link = link;
    this.#settings = {
      marker: { ...marker, options: { ...marker.options, notifyCmd: undefined } },
      options,
    };
    this.#follower = new JobFollower(link.server, this.#warn);
  }

  /** Has a worker do a task. An abort ends it there, and is thrown only if no reply came of it. */
  async run(order: JobOrder, signal: AbortSignal): Promise<Reply> {
    const { itemId, task, commits } = order;
    const { paths } = this.#site;
    const { repository, server } = this.#link;
    const job: Job = { ...this.#settings, backlog: backlogNameOf(paths), task };
    const ticket = await packJob(repository.top, job, commits);
    const attempt = task.kind === "attempts" ? task.record : undefined;
    const record = { ticket, address: server.address, attempt };
    const onProgress = progressReader(order);
    writeJobRecord(paths, record);
    let commit: string | undefined;
    try {
      await pushJob(repository, ticket, signal);
      const { kind } = task;
      const queue = repository.queueOf(kind);
      commit = await this.#follower.follow({ ticket, kind, queue, itemId, onProgress, signal });
    } catch (error) {
      this.#forget(record);
      throw error;
    }
    const reply = await this.#collect(record, commit ?? (await this.#end(record)), order.keep);
    if (!reply) throw signal.reason;
    onProgress(reply.progress);
    if (reply.error === undefined) return reply;
    throw new RaufError("RUN_HALTED", `On the worker ${reply.progress.worker}: ${reply.error}`);
  }

  /** Ends a job that an earlier run has left, and keeps what it has come to. */
  async takeUp(record: JobRecord, keep: JobOrder["keep"]): Promise<void> {
    const commit = await this.#end(record);
    await this.#collect(record, record.attempt && commit, keep);
  }

  async close(): Promise<void> {
    await Promise.all(this.#clearing);
    await this.#link.server.close();
  }

  async #end({ ticket, address }: JobRecord): Promise<string | undefined> {
    return this.#link.server.end(ticket).catch((error: unknown) => {
      this.#warn(
        `The Temporal server at ${address} does not answer, so a job may go on at its worker. The next run ends it.`,
      );
      throw error;
    });
  }

  async #collect(record: JobRecord, commit: string | undefined, keep: JobOrder["keep"]) {
    const { paths } = this.#site;
    const reply =
      commit === undefined
        ? undefined
        : await fetchParcel<Reply>(this.#link.repository, record.ticket, commit);
    if (reply) {
      for (const [name, text] of Object.entries(reply.transcripts))
        writeAtomic(path.join(paths.transcripts, path.basename(name)), text, {
          mode: 0o600,
          sync: false,
        });
      await keep(reply);
      this.#passOnNotices(reply);
    }
    this.#forget(record);
    return reply;
  }

  /** One that is about the worker, and not about an item, is said once. */
  #passOnNotices({ events, progress }: Reply): void {
    for (const event of events) {
      if (event.type !== "notice") continue;
      const message = `On the worker ${progress.worker}: ${event.message}`;
      if (!this.#said.has(message)) this.#site.emit({ ...event, message });
      if (event.itemId === undefined) this.#said.add(message);
    }
  }

  /** No item waits for this. If it fails, the record makes the next run try again. */
  #forget(record: JobRecord): void {
    const { paths } = this.#site;
    writeJobRecord(paths, { ...record, attempt: undefined });
    const clearing = removeParcels(this.#link.repository, record.ticket)
      .then(() => removeJobRecord(paths, record))
      .catch(() => {})
      .finally(() => this.#clearing.delete(clearing));
    this.#clearing.add(clearing);
  }

  readonly #warn = (message: string, itemId?: string) =>
    notice(this.#site, message, itemId, "warning");
}
