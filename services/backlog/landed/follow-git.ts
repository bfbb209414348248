import type { Backlog, Item } from "../../../schemas/backlog.ts";
import type { DerivedStatus } from "../../../schemas/status.ts";
import { shellWord, someOf } from "../../../schemas/text.ts";
import { groupBy } from "../../system/group-by.ts";
import type { BacklogStore } from "../store.ts";
import { asRejected, mapItems, withStatus } from "../transitions.ts";
import { askGit, type Verdict } from "./verdicts.ts";

/**
 * Writes what git says into the backlog. An item that is done on another branch is left as it is,
 * so that the two branches can still be merged.
 */
export async function followGit(store: BacklogStore, runStart?: string): Promise<Verdict[]> {
  const verdicts = await askGit(store.paths, store.read().items, runStart);
  const lasting = verdicts.filter(({ kind }) => kind !== "elsewhere");
  if (lasting.length > 0) await store.update((backlog) => withVerdicts(backlog, lasting));
  return verdicts;
}

/** The backlog as it holds for the checkout's branch. An item that has changed since its verdict stays. */
export function withVerdicts(backlog: Backlog, verdicts: Verdict[]): Backlog {
  const byId = new Map(verdicts.map((verdict) => [verdict.item.id, verdict]));
  return mapItems(backlog, (item) => {
    const verdict = byId.get(item.id);
    const holds =
      verdict?.item.status === item.status && verdict.item.completedAt === item.completedAt;
    return holds ? judged(item, verdict) : item;
  });
}

/** No run takes an item that is done on another branch, and so its dependents wait. */
export function withoutElsewhere(items: Item[], verdicts: Verdict[]): Item[] {
  const ids = new Set(branchesOf(verdicts).flatMap(({ itemIds }) => itemIds));
  return items.filter(({ id }) => !ids.has(id));
}

export function branchesOf(verdicts: Verdict[]): NonNullable<DerivedStatus["elsewhere"]> {
  const elsewhere = verdicts.filter(({ kind }) => kind === "elsewhere");
  return [...groupBy(elsewhere, ({ commit }) => commit.source)].map(([branch, group]) => ({
    branch,
    itemIds: group.map(({ item }) => item.id),
  }));
}

/** What a run tells its user. */
export function describeVerdicts(verdicts: Verdict[]): string[] {
  return [
    ...branchesOf(verdicts).map(
      ({ branch, itemIds }) =>
        `Done on ${branch} already, and not run again: ${someOf(itemIds)}. Items that depend on these wait for: git merge ${shellWord(branch)}`,
    ),
    ...verdicts.flatMap(({ item, kind, commit }) =>
      kind === "elsewhere" ? [] : `Item ${item.id} ${OUTCOMES[kind]} (${commit.sha.slice(0, 7)}).`,
    ),
  ];
}

const OUTCOMES = {
  reverted: "is rejected, since its commit was reverted",
  restored: "is done again, since its commit is back",
  left: "is pending again, since its commit has left the branch",
};

function judged(item: Item, { kind, commit }: Verdict): Item {
  if (kind === "reverted")
    return asRejected(item, `Reverted by commit ${commit.revertedBy?.sha.slice(0, 7)}.`);
  const pending = item.status === "pending" ? item : withStatus(item, "pending");
  if (kind !== "restored") return pending;
  const done = withStatus(withStatus(pending, "in_progress"), "done");
  return { ...done, completedAt: new Date(commit.time).toISOString() };
}
