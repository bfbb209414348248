import type { InputOf, OutputOf } from "../../../machines/effect.ts";
import type { ItemEffects, Landed } from "../../../machines/item/item-effects.ts";
import type { Backlog, Item } from "../../../schemas/backlog.ts";
import { messageOf, RaufError } from "../../../schemas/error.ts";
import { dependenciesOf, summarize } from "../../../schemas/item-facts.ts";
import { someOf } from "../../../schemas/text.ts";
import type { Work } from "../../../schemas/work.ts";
import { notice } from "../../attempt/site.ts";
import { itemsFromDrafts } from "../../backlog/add-items.ts";
import { changeItem, findItem, mapItems, withStatus } from "../../backlog/transitions.ts";
import { tryGit } from "../../git/git.ts";
import { toText } from "../../git/status.ts";
import { withTrailers } from "../../backlog/trailers.ts";
import { landCommit } from "../../landing/land-commit.ts";
import { type LandingRecord, removeLandingRecord } from "../../store/landing-record.ts";
import { hasSameWording, retireWork, workOf } from "../../store/parked.ts";
import { commandFor } from "../../store/paths.ts";
import { formatJson } from "../../system/json-file.ts";
import { dependencyAdvice } from "../../workspace/environment/differences.ts";
import { REWORDED } from "./inspect.ts";
import type { RunScope, Settling } from "./run-scope.ts";

/** Each commit has the whole backlog, and git stores a loose object whole. */
const LANDINGS_PER_PACK = 50;

type Land = ItemEffects["land"];

/** Commits the verified tree on the run's branch, and marks the item done. */
export async function land(
  scope: RunScope,
  { itemId, work, passed }: InputOf<Land>,
  signal: AbortSignal,
): Promise<OutputOf<Land>> {
  const { paths, store, branch, runId, checkout } = scope;
  if (!hasSameWording(work, findItem(store.read(), itemId)))
    return { kind: "failed", failure: REWORDED };
  const completedAt = new Date().toISOString();
  const landed = withLanded(scope, store.read(), { itemId, completedAt }, work.newItems);
  const backlog = formatJson(mapItems(landed.backlog, asIfNotRunning));
  const message = withTrailers(passed.message, { backlog: paths.name, itemId, runId });
  const landing = await landCommit(
    paths,
    {
      ...passed,
      itemId,
      workRef: work.ref,
      verified: scope.options.verifyCommand !== "",
      completedAt,
      branch,
      message,
      backlog,
    },
    signal,
  );
  if (landing.kind === "stale") return landing;
  if (landing.kind === "obstructed") {
    return {
      kind: "obstructed",
      reason: `Its work is verified, but ${landing.obstacle}, then run: ${commandFor(paths, "resume")}`,
    };
  }
  const { record, submodulesBehind } = landing;
  const advice = dependencyAdvice(
    checkout,
    paths.projectPath,
    record.files.map(({ bytes }) => toText(bytes)),
  );
  if (advice) notice(scope, advice, itemId);
  if (submodulesBehind.length > 0) {
    notice(
      scope,
      `Your edits keep ${someOf(submodulesBehind)} at its old commit. Update it: git submodule update`,
      itemId,
      "warning",
    );
  }
  const result = await recordLanding(scope, record, [work]);
  if (result.doneCount % LANDINGS_PER_PACK === 0)
    await tryGit(checkout.top, ["repack", "-d", "-q", "--no-write-bitmap-index"]);
  return result;
}

/**
 * Brings the backlog and the refs in line with a commit that is on the branch. `parked` has the
 * item's work. It can run twice.
 */
export async function recordLanding(
  scope: Settling,
  record: LandingRecord,
  parked: Work[],
): Promise<Landed> {
  const { paths, store, checkout } = scope;
  const { itemId, workRef, commit, files } = record;
  const item = store.read().items.find(({ id }) => id === itemId);
  if (item?.status === "in_progress") {
    const { newItems = [] } = workOf(item, parked) ?? {};
    await store.update((backlog) => {
      const { refusal, backlog: updated } = withLanded(scope, backlog, record, newItems);
      if (refusal)
        notice(scope, `The items that the agent added are dropped. ${refusal}`, itemId, "warning");
      return updated;
    });
  }
  if (item) await retireWork(paths, { ...item, parkedWork: workRef }, { landed: true, parked });
  removeLandingRecord(checkout);
  return landedAs(commit, files.length, store.read().items);
}

export function landedAs(commitSha: string, filesChanged: number, items: Item[]): Landed {
  const { done: doneCount, total: totalCount } = summarize(items);
  return { kind: "landed", commitSha, filesChanged, doneCount, totalCount, at: Date.now() };
}

/** The backlog with the item done, and with the items that its agent has added. */
function withLanded(
  { paths }: Settling,
  before: Backlog,
  { itemId, completedAt }: Pick<LandingRecord, "itemId" | "completedAt">,
  newItems: Item[],
): { backlog: Backlog; refusal?: string } {
  const backlog = changeItem(before, itemId, (item) => ({
    ...withStatus(item, "done"),
    completedAt,
  }));
  if (newItems.length === 0) return { backlog };
  const drafts = newItems.map((item) => ({
    label: item.id,
    type: item.type,
    priority: item.priority,
    title: item.title,
    description: item.description,
    acceptanceCriteria: item.acceptanceCriteria,
    notes: item.notes,
    specReferences: item.specReferences,
    dependsOn: dependenciesOf(item),
  }));
  try {
    return {
      backlog: {
        ...backlog,
        items: [...backlog.items, ...itemsFromDrafts(backlog, paths, drafts)],
      },
    };
  } catch (error) {
    if (!(error instanceof RaufError)) throw error;
    return { backlog, refusal: messageOf(error) };
  }
}

/** A commit does not show what only holds while the run lives. */
function asIfNotRunning(item: Item): Item {
  if (item.status !== "in_progress") return item;
  const { parkedWork: _ref, ...pending } = withStatus(item, "pending");
  return pending;
}
