import { RaufError } from "../../schemas/error.ts";
import type { JobKind, Progress } from "./job.ts";
import type { Ticket } from "./parcel.ts";
import { causeOf } from "./sdk.ts";
import { type JobState, MOST_TRIES, type Server } from "./server.ts";

const UNSERVED_MS = 5000;

interface Followed {
  ticket: Ticket;
  kind: JobKind;
  queue: string;
  itemId: string;
  onProgress: (progress: Progress) => void;
  signal: AbortSignal;
}

/** Follows a run's jobs, and says once for all of them when the server or the workers are missing. */
export class JobFollower {
  readonly #server: Server;
  readonly #warn: (message: string, itemId?: string) => void;
  readonly #servedAt = { attempts: 0, verifies: 0 };
  readonly #missing = new Set<JobKind | "server">();

  constructor(server: Server, warn: (message: string, itemId?: string) => void) {
    this.#server = server;
    this.#warn = warn;
  }

  /** Starts a job, and gives the commit of its reply. After an abort there is none. */
  async follow(job: Followed): Promise<string | undefined> {
    const { ticket, kind, queue, itemId, signal } = job;
    const since = Date.now();
    let tries = 1;
    while (!signal.aborted) {
      const state = await this.#look(job);
      if (state?.kind === "running" || state?.kind === "replied") {
        this.#servedAt[kind] = Date.now();
        this.#missing.delete(kind);
      }
      if (state?.kind === "replied") return state.commit;
      if (state?.kind === "failed" || state?.kind === "cancelled") throw givenUp(job);
      if (state?.kind === "waiting" || state?.kind === "running") {
        const again = `A worker did not finish its job for item ${itemId}. The job starts again, and the item is not charged.`;
        if (state.tries > tries) this.#warn(again, itemId);
        tries = state.tries;
        if (state.progress) job.onProgress(state.progress);
      }
      if (
        state?.kind === "waiting" &&
        Date.now() - Math.max(since, this.#servedAt[kind]) > UNSERVED_MS
      ) {
        const fix = `rauf worker . --temporal ${this.#server.address}`;
        this.#miss(
          kind,
          `No worker is taking ${kind} from the queue ${queue}, so the run waits. Start one in another clone: ${fix}`,
        );
      }
      await this.#server.pause(ticket);
    }
    return undefined;
  }

  /** A job that the server does not know is new, or the server has lost its data. */
  async #look({ ticket, queue }: Followed): Promise<JobState | undefined> {
    try {
      const state = await this.#server.stateOf(ticket);
      if (state.kind === "unknown") await this.#server.start(ticket, queue);
      this.#missing.delete("server");
      return state;
    } catch (error) {
      this.#miss(
        "server",
        `The Temporal server at ${this.#server.address} does not answer, so the run waits: ${causeOf(error)}`,
      );
      return undefined;
    }
  }

  #miss(what: JobKind | "server", message: string): void {
    if (!this.#missing.has(what)) this.#warn(message);
    this.#missing.add(what);
  }
}

function givenUp({ ticket, itemId }: Followed): RaufError {
  return new RaufError(
    "IO_ERROR",
    `The job ${ticket.id} for item ${itemId} was ended in Temporal, or workers failed at it ${MOST_TRIES} times. No item was charged. See what the workers have printed, then resume.`,
  );
}
