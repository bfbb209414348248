import { existsSync } from "node:fs";
import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import { BacklogStore } from "../backlog/store.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { inspectLock } from "../store/run-lock.ts";
import { pastRunLogs } from "../events/event-log.ts";
import { fingerprint } from "../system/files.ts";
import { Activities } from "./activity.ts";
import { Attempts, settled } from "./attempts.ts";
import type { Versions } from "./changes.ts";
import type { LiveDetails } from "./live-details.ts";
import { indexLog } from "./log-index.ts";
import { Replay } from "./replay.ts";

/** One backlog, with what has been read of it, so that the next request reads only what is new. */
export class OpenBacklog {
  readonly paths: BacklogPaths;
  readonly store: BacklogStore;
  readonly activities: () => Activities;
  /** Set in an inspector, whose process may also run the loop. */
  details: LiveDetails | undefined;
  readonly #attempts = new Map<string, () => Attempts>();
  /** A replay holds a whole run's transitions, so only the one last asked for is kept. */
  #replay: { log: string; read: () => Replay } | undefined;

  constructor(paths: BacklogPaths) {
    this.paths = paths;
    this.store = new BacklogStore(paths);
    this.activities = indexLog(paths.eventsLog, () => new Activities());
  }

  /** The log of a past run, by the name that `runName` gives it, or else of the newest run. */
  log(run: string | undefined): string {
    if (!run) return this.paths.eventsLog;
    const log = pastRunLogs(this.paths).find((file) => runName(file) === run);
    if (log) return log;
    throw new RaufError("NOT_FOUND", `There is no log of a run "${run}". Choose another run.`);
  }

  attempts(log: string) {
    const live = log === this.paths.eventsLog && inspectLock(this.paths).alive;
    for (const known of this.#attempts.keys()) if (!existsSync(known)) this.#attempts.delete(known);
    const read = this.#attempts.get(log) ?? indexLog(log, () => new Attempts());
    this.#attempts.set(log, read);
    const { all, lastTime } = read();
    return live ? all : all.map((attempt) => settled(attempt, lastTime));
  }

  replay(log: string): Replay {
    if (this.#replay?.log !== log) this.#replay = { log, read: indexLog(log, () => new Replay()) };
    return this.#replay.read();
  }

  versions(): Versions {
    const { backlog, eventsLog, state } = this.paths;
    const files = [backlog, eventsLog, state].map(fingerprint);
    return {
      backlog: fingerprint(backlog),
      run: [...files, inspectLock(this.paths).alive, this.details?.version].join(),
    };
  }
}

export function runName(log: string): string {
  return path.basename(log, ".ndjson");
}
