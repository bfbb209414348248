// A job is one of Temporal's standalone activities. Temporal queues it, watches its heartbeat, gives
// it to another worker when that stops, and accepts a result only from the worker that has it.
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import type { Progress } from "./job.ts";
import type { Ticket } from "./parcel.ts";
import { ANSWER_MS, loadSdk, serverSettings } from "./sdk.ts";

const LOOK_MS = 1000;
const END_PATIENCE_MS = 20_000;
export const MOST_TRIES = 10;

export type JobState =
  | { kind: "unknown" | "failed" | "cancelled" }
  | { kind: "waiting" | "running"; tries: number; progress?: Progress }
  | { kind: "replied"; commit: string };

export type Server = Awaited<ReturnType<typeof connect>>;

export async function connect(address: string, cwd: string) {
  const sdk = loadSdk("client", cwd);
  const { settings, namespace } = await serverSettings(address, cwd);
  const channelArgs = { "grpc.max_reconnect_backoff_ms": ANSWER_MS };
  const connection = sdk.Connection.lazy({ ...settings, channelArgs });
  const { activity } = new sdk.Client({ connection, namespace });
  const soon = <T>(call: () => Promise<T>) => connection.withDeadline(Date.now() + ANSWER_MS, call);
  const handleOf = ({ id }: Ticket) => activity.getHandle<unknown>(id);

  async function stateOf(ticket: Ticket): Promise<JobState> {
    try {
      const job = await soon(() => handleOf(ticket).describe({ includeHeartbeatDetails: true }));
      if (job.status === "COMPLETED")
        return {
          kind: "replied",
          commit: z.hex().parse(await soon(() => handleOf(ticket).result())),
        };
      if (job.status !== "RUNNING")
        return { kind: job.status === "CANCELED" ? "cancelled" : "failed" };
      if (job.runState === "SCHEDULED") return { kind: "waiting", tries: job.attempt };
      return {
        kind: "running",
        tries: job.attempt,
        progress: await job.getHeartbeatDetails<Progress>(),
      };
    } catch (error) {
      if (error instanceof sdk.ActivityNotFoundError) return { kind: "unknown" };
      throw error;
    }
  }

  /** Waits until it is time to look again, which is at once when the job has replied. */
  async function pause(ticket: Ticket): Promise<void> {
    const over = delay(LOOK_MS);
    await connection
      .withDeadline(Date.now() + LOOK_MS, () => handleOf(ticket).result())
      .catch(() => over);
  }

  return {
    address,
    stateOf,
    pause,
    close: () => connection.close(),

    async start(ticket: Ticket, taskQueue: string): Promise<void> {
      await soon(() =>
        activity.start("job", {
          id: ticket.id,
          taskQueue,
          args: [ticket],
          heartbeatTimeout: "30s",
          // Temporal needs a limit. The worker keeps those of the agent and of verify.
          startToCloseTimeout: "30 days",
          retry: { maximumAttempts: MOST_TRIES, maximumInterval: "30s" },
        }),
      );
    },

    /** Ends a job, and gives the reply that its worker has made of it so far. */
    async end(ticket: Ticket): Promise<string | undefined> {
      const deadline = Date.now() + END_PATIENCE_MS;
      for (;;) {
        const state = await stateOf(ticket);
        if (state.kind === "replied") return state.commit;
        if (state.kind !== "waiting" && state.kind !== "running") return undefined;
        const verb = Date.now() < deadline ? "cancel" : "terminate";
        // It may have ended just now. The next look tells.
        const asked = soon(() => handleOf(ticket)[verb]("The run has ended it."));
        await (Date.now() < deadline + ANSWER_MS ? asked.catch(() => {}) : asked);
        if (state.kind === "running") await pause(ticket);
      }
    },
  };
}
