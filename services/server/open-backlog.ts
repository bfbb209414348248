import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import type { DerivedStatus } from "../../schemas/status.ts";
import { branchStatus } from "../report/branch-status.ts";
import { BacklogStore } from "../backlog/store.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { seenPullRequestsFile } from "../store/pull-requests.ts";
import { inspectLock } from "../store/run-lock.ts";
import { pastRunLogs } from "../events/event-log.ts";
import { fingerprint } from "../system/files.ts";
import { Activities } from "../events/activities.ts";
import { readRun, runName } from "../events/read-run.ts";
import type { Versions } from "./changes.ts";
import type { LiveDetails } from "./live-details.ts";
import { indexLog } from "../events/log-index.ts";
import { Replay } from "./replay.ts";

/** One backlog, with what has been read of it, so that the next request reads only what is new. */
export class OpenBacklog {
  readonly paths: BacklogPaths;
  readonly store: BacklogStore;
  readonly activities: () => Activities;
  /** Set in an inspector, whose process may also run the loop. */
  details: LiveDetails | undefined;
  /** A replay holds a whole run's transitions, so only the one last asked for is kept. */
  #replay: { log: string; read: () => Replay } | undefined;
  #atRest: { version: string; status: DerivedStatus } | undefined;

  constructor(paths: BacklogPaths) {
    this.paths = paths;
    this.store = new BacklogStore(paths);
    this.activities = indexLog(paths.eventsLog, () => new Activities());
  }

  /** The home page asks this of every project every few seconds, so git is asked only after a change. */
  async status(): Promise<DerivedStatus> {
    const version = this.versions().run;
    if (this.#atRest?.version === version) return this.#atRest.status;
    const { status } = await branchStatus(this.store);
    this.#atRest = status.lock.alive ? undefined : { version, status };
    return status;
  }

  /** The log of a past run, by the name that `runName` gives it, or else of the newest run. */
  log(run: string | undefined): string {
    if (!run) return this.paths.eventsLog;
    const log = [this.paths.eventsLog, ...pastRunLogs(this.paths)].find(
      (file) => runName(file) === run,
    );
    if (log) return log;
    throw new RaufError("NOT_FOUND", `There is no log of a run "${run}". Choose another run.`);
  }

  attempts(log: string) {
    return readRun(log).attempts(log === this.paths.eventsLog && inspectLock(this.paths).alive);
  }

  replay(log: string): Replay {
    if (this.#replay?.log !== log) this.#replay = { log, read: indexLog(log, () => new Replay()) };
    return this.#replay.read();
  }

  versions(): Versions {
    const { backlog, eventsLog, state, checkout } = this.paths;
    // git has the last word on what is done, and a commit or a change of branch touches these.
    const head = checkout ? ["HEAD", "index"].map((name) => path.join(checkout.gitDir, name)) : [];
    const items = [...[backlog, ...head].map(fingerprint), inspectLock(this.paths).alive].join();
    const run = [eventsLog, state, seenPullRequestsFile(this.paths)].map(fingerprint);
    return { backlog: items, run: [items, ...run, this.details?.version].join() };
  }
}
