import type { ItemReport, Report } from "../../schemas/report.ts";
import { archivedIds } from "../backlog/archive.ts";
import { BacklogStore } from "../backlog/store.ts";
import { listParked, workOf } from "../store/parked.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { deriveStatus } from "./derive-status.ts";
import { findCommits } from "../backlog/item-commits.ts";
import { nextSteps, stoppedBecause } from "./next-steps.ts";
import { attemptsOn, effortOf, logsAbout, readHistory } from "./run-history.ts";
import { explainUnfinished } from "./unfinished.ts";

interface ReportOptions {
  /** Makes it a report of the last run, without the items that were done before it. */
  lastRun?: boolean;
  store?: BacklogStore;
}

/** The backlog says what is done, the event logs what it took, and git where unfinished work is. */
export async function buildReport(
  paths: BacklogPaths,
  { lastRun, store = new BacklogStore(paths) }: ReportOptions = {},
): Promise<Report> {
  const backlog = store.read();
  const status = deriveStatus(paths, store);
  const logs = lastRun ? [paths.eventsLog] : logsAbout(paths, backlog.items);
  const history = readHistory(logs, status.lock.alive);
  const standings = explainUnfinished(paths, backlog.items);
  const unlogged = backlog.items.filter(
    (item) => item.status === "done" && !attemptsOn(item, history).at(-1)?.landed?.commitSha,
  );
  const [parked, commits] = await Promise.all([
    standings.size > 0 ? listParked(paths) : [],
    findCommits(paths, lastRun ? [] : unlogged),
  ]);

  const listed = backlog.items.flatMap((item): ItemReport[] => {
    const { id, title } = item;
    const attempts = attemptsOn(item, history);
    const effort = effortOf(attempts);
    const standing = standings.get(id);
    if (standing) {
      const parkedRef = workOf(item, parked)?.ref;
      const reason = standing.reason ?? attempts.at(-1)?.reason;
      const taken = status.lock.alive && item.status !== "blocked" && standing.outcome !== "stuck";
      const next = taken ? undefined : standing.next;
      return [{ id, title, ...standing, reason, next, parkedRef, ...effort }];
    }
    const commitSha = effort?.commitSha ?? commits.get(id);
    return lastRun && !effort ? [] : [{ id, title, outcome: "done", ...effort, commitSha }];
  });
  // A resume may have swept the items that the night's first run finished.
  const ids = new Set(backlog.items.map(({ id }) => id));
  const gone = [...history.items].filter(
    ([id, attempts]) => attempts.at(-1)?.landed && !ids.has(id),
  );
  const archived = gone.length > 0 ? archivedIds(paths) : undefined;
  const swept = gone
    .filter(([id]) => archived?.has(id))
    .map(([id, attempts]): ItemReport => {
      return { id, title: attempts.at(-1)?.title ?? "", outcome: "done", ...effortOf(attempts) };
    });

  const question = listed.find(({ outcome }) => outcome === "needs_human");
  const answer = question?.next && { what: `Answer ${question.id}`, command: question.next };
  // Whoever reads the whole report has no use for the advice to read it.
  const steps = nextSteps(paths, status).filter(
    ({ command }) => lastRun || command !== commandFor(paths, "report"),
  );

  return {
    project: backlog.project,
    status,
    stoppedBecause: stoppedBecause(paths, status),
    totals: history.totals,
    review: history.review,
    items: [...swept, ...listed],
    next: answer && status.loopState === "PAUSED_HUMAN" ? [answer] : steps,
  };
}
