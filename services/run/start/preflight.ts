import { itemsToReview, type RunSetup } from "../../../machines/loop/loop-context.ts";
import { chosenItems, doneTest, eligibleItems } from "../../../machines/loop/scheduler.ts";
import type { Backlog, Item } from "../../../schemas/backlog.ts";
import { RaufError } from "../../../schemas/error.ts";
import type { EventBody } from "../../../schemas/events.ts";
import type { Marker } from "../../../schemas/marker.ts";
import type { RunFlags, RunOptions } from "../../../schemas/run-options.ts";
import { isDeferred } from "../../../schemas/item-facts.ts";
import { isLive } from "../../../schemas/state.ts";
import { settleTemplate } from "../../attempt/message-style.ts";
import { siteOf } from "../../attempt/site.ts";
import { withoutElsewhere, withVerdicts } from "../../backlog/landed/follow-git.ts";
import { askGit } from "../../backlog/landed/verdicts.ts";
import { archivedIds } from "../../backlog/archive.ts";
import type { BacklogStore } from "../../backlog/store.ts";
import { atRest, findItem } from "../../backlog/transitions.ts";
import { assertRunnable } from "../../backlog/validate.ts";
import { finishRevert } from "../../landing/finish-revert.ts";
import { readLandingRecord } from "../../store/landing-record.ts";
import { commandFor } from "../../store/paths.ts";
import { requireMarker } from "../../store/settings.ts";
import { type PersistedLoop, type SavedRun } from "../journal/state-file.ts";
import { Agents, providerNamedBy } from "../agents.ts";
import { checkCheckout } from "./git-checks.ts";
import { sandboxStatus } from "../../workspace/sandbox/status.ts";
import { amendOptions, resolveOptions, savedFlags } from "../options.ts";
import { withRequeued } from "../requeue.ts";
import type { NotResumed, RunRequest } from "../run-request.ts";
import { startNotices } from "./start-notices.ts";
import type { Takeover } from "./take-over.ts";

const CONVENTIONAL =
  'A git hook refuses "[rauf] …", so commit messages follow Conventional Commits.';

/** A run that has passed every check. */
export interface Launch {
  marker: Marker;
  flags: RunFlags;
  setup: RunSetup;
  agents: Agents;
  /** The branch that the checkout is on now. */
  from: string;
  /** The snapshot of a run whose runner died, which this one continues. */
  crashed?: PersistedLoop;
  sandbox: { active: boolean; message: string };
  notices: EventBody[];
}

/** Decides what the run is, or refuses it. Nothing of the run is written. */
export async function preflight(
  request: RunRequest,
  store: BacklogStore,
  takeover: Takeover,
): Promise<Launch | NotResumed> {
  const { paths, verb } = request;
  const marker = requireMarker(paths);
  const { saved } = takeover;
  const cutShort = store.isGuarded() || wasLive(saved);
  const crashed = wasLive(saved) ? saved?.snapshot : undefined;
  if (verb === "review" && cutShort && crashed?.context.options.review !== "alone") {
    const message = `The last run was cut short. Finish it first: ${commandFor(paths, "resume")}`;
    throw new RaufError("CONFLICT", message);
  }
  await finishRevert(paths, takeover.checkout);
  const verdicts = await askGit(paths, store.read().items);
  const backlog = atRest(withVerdicts(withRequeued(store.read(), request), verdicts));
  assertRunnable(backlog, paths);

  const inherited = verb === "resume" || cutShort ? savedFlags(paths) : {};
  const flags = { ...inherited, ...request.flags };
  for (const id of request.flags.items ?? []) findItem(backlog, id);
  const chosen = chosenItems(backlog.items, flags.items);
  const items = withoutElsewhere(chosen, verdicts);
  const resolve = (given: RunFlags) => resolveOptions(marker, given, items);
  const debt = reviewDebt(request, saved, backlog, flags);
  const options = crashed
    ? amendOptions(crashed.context.options, resolve(inherited), resolve(flags))
    : resolve(flags);
  if (crashed && flags.iterations)
    options.maxIterations = crashed.context.iteration + flags.iterations;
  options.review = reviewMode(request, options, debt.unreviewed);

  const hasWork = eligibleItems(items, doneTest(items, archivedIds(paths)), 1).length > 0;
  if (verb === "resume" && !cutShort && !hasWork && debt.unreviewed.length === 0) {
    const allDone = chosen.every((item) => item.status === "done");
    return { started: false, reason: allDone ? "all_items_done" : "no_eligible_items" };
  }

  const agents = new Agents(marker, options);
  const pending = verb === "review" ? [] : items.filter((item) => item.status === "pending");
  const branch = saved?.state?.branch ?? readLandingRecord(takeover.checkout)?.branch;
  const interrupted = cutShort
    ? { branch, opened: crashed?.context.opened ?? store.isGuarded() }
    : undefined;
  // The run defers such an item again if its agent still cannot be used, and goes on with the others.
  const deferred = new Set(store.read().items.flatMap((item) => (isDeferred(item) ? item.id : [])));
  const ownAgentOf = (item: Item) => (deferred.has(item.id) ? providerNamedBy(item) : undefined);
  for (const provider of new Set(pending.flatMap((item) => ownAgentOf(item) ?? [])))
    await agents.refusalOf(provider, paths.projectPath);
  const [branches, checks, sandbox] = await Promise.all([
    checkCheckout(paths, takeover.checkout, flags, interrupted),
    agents.check(
      pending.filter((item) => !ownAgentOf(item)),
      options.review !== "off",
      paths.projectPath,
    ),
    sandboxStatus({ sandbox: options.sandbox, sandboxAllow: marker.options?.sandboxAllow ?? {} }),
  ]);
  const unusable = checks.filter(({ refusal }) => refusal !== undefined);
  if (unusable.length > 0) {
    const providers = unusable.map(({ provider }) => provider);
    throw new RaufError("AGENT_UNAVAILABLE", unusable.map(({ refusal }) => refusal).join("\n"), {
      providers,
    });
  }
  const secrets = agents.inUse.flatMap((agent) => agent.secrets);
  const site = siteOf(paths, marker, options, { secrets });
  const template = marker.options?.commitMessage;
  options.commitMessage = await settleTemplate(
    site,
    { ...options, commitMessage: template },
    branches.to,
  );
  const setup: RunSetup = {
    startedAt: crashed?.context.startedAt ?? new Date().toISOString(),
    branch: branches.to,
    options,
    costIsEstimate: checks.some((check) => check.subscription),
    ...debt,
  };
  const rebuilt =
    saved?.snapshot === undefined && (cutShort || (saved !== undefined && !saved.state));
  const facts = {
    paths,
    items,
    options,
    flags,
    branches,
    checks,
    sandbox,
    rebuilt,
    fresh: !crashed,
  };
  const notices = startNotices(facts, [
    ...takeover.notices,
    ...(options.commitMessage === template ? [] : [CONVENTIONAL]),
  ]);
  return { marker, flags, setup, agents, from: branches.from, crashed, sandbox, notices };
}

function wasLive(saved: SavedRun | undefined): boolean {
  return saved?.state !== undefined && isLive(saved.state.status);
}

function reviewMode({ verb }: RunRequest, { review }: RunOptions, unreviewed: string[]) {
  if (verb === "review") return "alone";
  return review === "alone" || (review === "off" && unreviewed.length > 0) ? "fix" : review;
}

/** The items that this run is to review besides those that it completes, and where their diff starts. */
function reviewDebt(
  { verb, reviewItems, paths }: RunRequest,
  saved: SavedRun | undefined,
  backlog: Backlog,
  flags: RunFlags,
): Pick<RunSetup, "unreviewed" | "baseCommitHash"> {
  const baseCommitHash = saved?.state?.baseCommitHash ?? null;
  if (verb === "review") {
    const items = reviewItems?.map((id) => findItem(backlog, id)) ?? backlog.items.filter(isDone);
    const unfinished = items.find((item) => !isDone(item));
    if (!unfinished) return { unreviewed: items.map(({ id }) => id), baseCommitHash };
    throw new RaufError(
      "USAGE_ERROR",
      `Item ${unfinished.id} is not done, so there is nothing to review. See the done items: ${commandFor(paths, "backlog list", "--status", "done")}`,
    );
  }
  const pending = saved?.state?.reviewPending ? saved.state.completedItems : [];
  const owed = saved?.snapshot ? itemsToReview(saved.snapshot.context) : pending;
  const takesItOn = owed.length > 0 && (verb === "resume" || flags.review || flags.reviewOnly);
  return takesItOn
    ? { unreviewed: owed, baseCommitHash }
    : { unreviewed: [], baseCommitHash: null };
}

function isDone(item: Item): boolean {
  return item.status === "done";
}
