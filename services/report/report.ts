import type { Item } from "../../schemas/backlog.ts";
import type { ItemReport, Report } from "../../schemas/report.ts";
import { archivedIds } from "../backlog/archive.ts";
import { BacklogStore } from "../backlog/store.ts";
import { belongsTo, listParked } from "../store/parked.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { deriveStatus } from "./derive-status.ts";
import { findCommits } from "./find-commits.ts";
import { nextSteps, stoppedBecause } from "./next-steps.ts";
import { type History, type ItemHistory, logsAbout, readHistory } from "./run-history.ts";
import { explainUnfinished } from "./unfinished.ts";

const SAME_MOMENT_MS = 60_000;

interface ReportOptions {
  /** Makes it a report of this one run, without the items that were done before it. */
  run?: History;
  store?: BacklogStore;
}

/** The backlog says what is done, the event logs what it took, and git where unfinished work is. */
export async function buildReport(
  paths: BacklogPaths,
  { run, store = new BacklogStore(paths) }: ReportOptions = {},
): Promise<Report> {
  const backlog = store.read();
  const status = deriveStatus(paths, store);
  const history = run ?? readHistory(logsAbout(paths, backlog.items));
  const standings = explainUnfinished(paths, backlog.items);
  const pastOf = (item: Item) => ownHistory(item, history.items.get(item.id));
  const unlogged = backlog.items.filter(
    (item) => item.status === "done" && !pastOf(item)?.effort.commitSha,
  );
  const [parked, commits] = await Promise.all([
    standings.size > 0 ? listParked(paths) : [],
    findCommits(paths, run ? [] : unlogged),
  ]);
  const parkedById = new Map(parked.map((work) => [work.itemId, work]));

  const listed = backlog.items.flatMap((item): ItemReport[] => {
    const { id, title } = item;
    const past = pastOf(item);
    const standing = standings.get(id);
    if (standing) {
      const work = parkedById.get(id);
      const parkedRef = work && belongsTo(work, item) ? work.ref : undefined;
      const reason = standing.reason ?? past?.requeued;
      const taken = status.lock.alive && item.status !== "blocked" && standing.outcome !== "stuck";
      const next = taken ? undefined : standing.next;
      return [{ id, title, ...standing, reason, next, parkedRef, ...past?.effort }];
    }
    const commitSha = past?.effort.commitSha ?? commits.get(id);
    return run && !past ? [] : [{ id, title, outcome: "done", ...past?.effort, commitSha }];
  });
  // A resume may have swept the items that the night's first run finished.
  const ids = new Set(backlog.items.map(({ id }) => id));
  const gone = [...history.items].filter(([id, past]) => past.completedAt && !ids.has(id));
  const archived = gone.length > 0 ? archivedIds(paths) : undefined;
  const swept = gone
    .filter(([id]) => archived?.has(id))
    .map(([id, { title, effort }]): ItemReport => ({ id, title, outcome: "done", ...effort }));

  const question = listed.find(({ outcome }) => outcome === "needs_human");
  const answer = question?.next && { what: `Answer ${question.id}`, command: question.next };

  return {
    project: backlog.project,
    status,
    stoppedBecause: stoppedBecause(paths, status),
    totals: history.totals,
    review: history.review,
    items: [...swept, ...listed],
    next: answer && status.loopState === "PAUSED_HUMAN" ? [answer] : nextSteps(paths, status),
  };
}

/** People replace a backlog and start again from 001, so an id alone does not name an item. */
function ownHistory(item: Item, past: ItemHistory | undefined): ItemHistory | undefined {
  if (!past || (item.status === "done") !== (past.completedAt !== undefined)) return undefined;
  const apart = Math.abs(Date.parse(item.completedAt ?? "") - Date.parse(past.completedAt ?? ""));
  return past.title === item.title || apart < SAME_MOMENT_MS ? past : undefined;
}
