// The library: what `import … from "rauf"` gives. See docs/library.md.
import { type ControlEvent, controlEventSchema } from "../schemas/control.ts";
import type { LoopEvent } from "../schemas/events.ts";
import { type RunFlags, runFlagsSchema } from "../schemas/run-options.ts";
import type { LoopResult } from "../schemas/state.ts";
import type { DerivedStatus } from "../schemas/status.ts";
import { disposeProviders } from "./agent/registered-provider.ts";
import { followEvents, runnerOf } from "./events/event-log.ts";
import { branchStatus } from "./report/branch-status.ts";
import { BacklogStore } from "./backlog/store.ts";
import type { RunRequest } from "./run/run-request.ts";
import { sendControl } from "./run/send-control.ts";
import { startRun } from "./run/start-run.ts";
import { resolvePaths } from "./store/paths.ts";
import { assertValid } from "./system/json-file.ts";

export { RaufError } from "../schemas/error.ts";
export * from "./agent/llm-provider.ts";
export { registerProvider } from "./agent/registered-provider.ts";
export type { ControlEvent, DerivedStatus, LoopEvent, LoopResult, RunFlags };

/** The loop of one backlog. Its runs may be in this process or in another. */
export interface Loop {
  /** Starts a run in this process, as `rauf loop run` does. A refusal is thrown. */
  run(flags?: RunFlags): Promise<Run>;
  /** As `rauf resume`. Gives `undefined` if there was nothing to start. */
  resume(flags?: RunFlags): Promise<Run | undefined>;
  /** The events of the latest run, from its start and then live, until it ends. */
  events(options?: { sinceSeq?: number; signal?: AbortSignal }): AsyncIterable<LoopEvent>;
  /** Says whether a live run has taken the event. An answer is kept either way. */
  send(event: ControlEvent): Promise<{ live: boolean }>;
  /** What `rauf status --json` prints. */
  status(): Promise<DerivedStatus>;
}

export interface Run {
  /** Settles when the run has ended and its lock is free. */
  finished: Promise<LoopResult>;
}

let liveRuns = 0;

/** `backlog` is the backlog's folder in the project, as for `--backlog`. */
export function openLoop(project: string, backlog?: string): Loop {
  const paths = resolvePaths(project, backlog);
  return {
    async run(flags = {}) {
      const run = await start({ paths, verb: "run", flags });
      if (!run) throw new Error("Only resume may find nothing to start.");
      return run;
    },
    resume: (flags = {}) => start({ paths, verb: "resume", flags }),
    async *events(options) {
      const batches = followEvents(paths.eventsLog, { ...options, writer: runnerOf(paths) });
      for await (const { events } of batches) yield* events;
    },
    async send(event) {
      assertValid(event, controlEventSchema, "The event");
      return sendControl(paths, event);
    },
    status: async () => (await branchStatus(new BacklogStore(paths))).status,
  };
}

async function start(request: RunRequest): Promise<Run | undefined> {
  assertValid(request.flags, runFlagsSchema.strict(), "What was given as flags");
  const run = await startRun(request);
  if (!run.started) return undefined;
  liveRuns++;
  // Runs share the registered providers, so one that ends must not close them under another.
  const finished = run.finished.finally(() => (--liveRuns === 0 ? disposeProviders() : undefined));
  // A program may read events first. Until it awaits this, a halt must not end its process.
  finished.catch(() => {});
  return { finished };
}
