import type { Item } from "../../schemas/backlog.ts";
import { openRework } from "../../schemas/item-facts.ts";
import type { ItemReport, Report } from "../../schemas/report.ts";
import type { DerivedStatus } from "../../schemas/status.ts";
import { readItemCommits } from "../backlog/item-commits.ts";
import { withoutElsewhere } from "../backlog/landed/follow-git.ts";
import type { ItemCommit } from "../backlog/landed/reverts.ts";
import { BacklogStore } from "../backlog/store.ts";
import { branchStart } from "../landing/default-branch.ts";
import { listParked, workOf } from "../store/parked.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { branchStatus } from "./branch-status.ts";
import { commitFacts } from "./commit-facts.ts";
import { nextSteps, stoppedBecause } from "./next-steps.ts";
import { attemptsOn, effortOf, logsAbout, notesOn, readHistory } from "./run-history.ts";
import { sweptInRuns, sweptOnBranch } from "./swept-items.ts";
import { explainUnfinished } from "./unfinished.ts";

interface ReportOptions {
  /** Makes it a report of the last run, without the items that were done before it. */
  lastRun?: boolean;
  /** Also lists the items that were done before this branch began, or on another. */
  everyItem?: boolean;
  /** The commit that the branch is to be merged into, if not a default branch's. */
  base?: string;
  store?: BacklogStore;
}

/** git and the backlog say what is done, and the event logs what it took. */
export async function buildReport(
  paths: BacklogPaths,
  { lastRun, everyItem, base, store = new BacklogStore(paths) }: ReportOptions = {},
): Promise<Report> {
  const [start, { status, verdicts, commits: known, read }] = await Promise.all([
    paths.checkout && branchStart(paths.checkout, base),
    branchStatus(store),
  ]);
  const backlog = read();
  const standings = explainUnfinished(paths, backlog.items, status.elsewhere);
  const [parked, since] = await Promise.all([
    standings.size > 0 ? listParked(paths) : [],
    start ? readItemCommits(paths, backlog.items, [`${start.commit}..HEAD`]) : [],
  ]);
  const isFromBefore = fromBeforeTest(since, everyItem ? undefined : start?.time);
  const here = everyItem ? backlog.items : withoutElsewhere(backlog.items, verdicts);
  const current = here.filter((item) => item.status !== "done" || !isFromBefore(item));
  const items = [...sweptOnBranch(paths, backlog.items, since), ...current];
  const commitsOf = await commitFacts(paths, items, known ?? (await readItemCommits(paths, items)));
  const history = readHistory(
    lastRun ? [paths.eventsLog] : logsAbout(paths, items),
    status.lock.alive,
  );

  const listed = items.flatMap((item): ItemReport[] => {
    const attempts = attemptsOn(item, history);
    const effort = effortOf(attempts);
    const commits = commitsOf(item);
    const facts = {
      id: item.id,
      title: item.title,
      ...effort,
      ...commits,
      summary: effort?.summary ?? commits.summary,
      notes: notesOn(item, history),
      feedback: item.rework && openRework(item).map(({ feedback }) => feedback),
    };
    const standing = standings.get(item.id);
    if (!standing) return lastRun && !effort ? [] : [{ ...facts, outcome: "done" }];
    const reason = standing.reason ?? attempts.at(-1)?.reason;
    const taken = status.lock.alive && item.status !== "blocked" && standing.outcome !== "stuck";
    const next = taken ? undefined : standing.next;
    return [{ ...facts, ...standing, reason, next, parkedRef: workOf(item, parked)?.ref }];
  });
  const swept = start ? [] : sweptInRuns(paths, backlog.items, history);

  return {
    project: backlog.project,
    status,
    stoppedBecause: stoppedBecause(paths, status),
    totals: history.totals,
    review: history.review,
    items: [...swept, ...listed],
    doneBefore: lastRun ? undefined : here.length - current.length || undefined,
    // Whoever reads the whole report has no use for the advice to read it.
    next: (answerStep(status, listed) ?? nextSteps(paths, status, backlog.items)).filter(
      ({ command }) => lastRun || command !== commandFor(paths, "report"),
    ),
  };
}

/** Gives a test of whether an item was done before the checkout's branch left its base. */
function fromBeforeTest(since: ItemCommit[], startTime: number | undefined) {
  const landedSince = new Set(since.map(({ itemId }) => itemId));
  return ({ id, completedAt }: Item) =>
    startTime !== undefined &&
    !landedSince.has(id) &&
    Date.parse(completedAt ?? "") < startTime + 1000;
}

function answerStep(status: DerivedStatus, items: ItemReport[]): Report["next"] | undefined {
  const question = items.find(({ outcome }) => outcome === "needs_human");
  return question?.next && status.loopState === "PAUSED_HUMAN"
    ? [{ what: `Answer ${question.id}`, command: question.next }]
    : undefined;
}
