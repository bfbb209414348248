import type { Report } from "../../../schemas/report.ts";
import { oneLine, someOf } from "../../../schemas/text.ts";
import { archivedItems } from "../../backlog/archive.ts";
import { treeOf } from "../../git/trees.ts";
import { requireCheckout } from "../../landing/readiness.ts";
import { makeCommit } from "../../landing/make-commit.ts";
import { buildReport } from "../../report/report.ts";
import { safeName } from "../../system/safe-name.ts";
import { isOpen } from "../api/forge.ts";
import { partName } from "../branch.ts";
import { type BranchCommit, commitsIn, itemIdsOf } from "../commits.ts";
import { type Proposed, propose } from "../propose.ts";
import { pullRequestOf, type Visit } from "../visit.ts";
import { carry, type CommitToCarry, changesOf } from "./carry.ts";
import { independentGroups } from "./groups.ts";
import { takeBackOutdated, takeOriginal } from "./outdated-copies.ts";
import { verifyAlone } from "./verify-alone.ts";
import { withStatuses } from "./with-statuses.ts";

/** One pull request for each independent group of the branch's items. A group that fails holds up no other. */
export async function proposeParts(visit: Visit): Promise<Proposed[]> {
  const { paths, store, remote, branch } = visit;
  const commits = await commitsIn(paths, `${branch.start}..${branch.commit}`);
  const changes = await changesOf(paths, remote.top, commits);
  const items = [...store.read().items, ...archivedItems(paths)];
  const report = await buildReport(paths, { store, everyItem: true });
  const parts: Proposed[] = [];
  for (const group of await independentGroups(remote.top, branch.start, changes, items)) {
    const ids = itemIdsOf(group);
    const [head, ...absorbed] = ids.map((id) => partName(branch.name, safeName(id)));
    if (!head) {
      for (const { sha, message } of group)
        remote.notify(
          `Commit ${sha.slice(0, 7)} is no item's, and is in no pull request: ${oneLine(message, 60)}`,
        );
      continue;
    }
    for (const name of absorbed.filter((each) => branch.pushed.has(each))) {
      remote.notify(
        `The work of ${name} now belongs to ${head}. Close its pull request, and delete it.`,
      );
    }
    const ofGroup = { ...report, items: report.items.filter(({ id }) => ids.includes(id)) };
    const part = await proposePart(visit, head, group, ofGroup);
    if (part) parts.push(part);
  }
  return parts;
}

/** A part only ever grows: the changes that it lacks go on top of it. */
async function proposePart(
  visit: Visit,
  head: string,
  group: CommitToCarry[],
  report: Report,
): Promise<Proposed | undefined> {
  const { paths, remote, branch } = visit;
  const heldBack = (reason: string): Proposed => ({
    branch: head,
    items: itemIdsOf(group),
    outcome: "held_back",
    reason,
  });
  const existing = await pullRequestOf(visit, head);
  const tip =
    branch.pushed.get(head) ?? (existing && !isOpen(existing) ? existing.commit : undefined);
  const onto = tip ?? branch.baseCommit;
  const isOver = existing !== undefined && !isOpen(existing);
  const own = isOver ? [] : await commitsIn(paths, `${branch.baseCommit}..${onto}`);
  const { reverts, gone } = await takeBackOutdated(
    remote.top,
    await changesOf(paths, remote.top, own),
    group,
  );
  const lacking = [...group];
  for (const copy of await commitsIn(paths, `${branch.start}..${onto}`))
    if (!gone.includes(copy.sha)) takeOriginal(lacking, copy);
  const carried = await carry(remote.top, [...reverts, ...lacking], onto);
  if (carried.conflict)
    return heldBack(`It conflicts with ${tip ? head : branch.base} in ${someOf(carried.files)}.`);

  const { steps } = carried;
  const last = steps.at(-1);
  // As after an item was rejected, or once the base has the same change.
  if (!tip && (!last || last.tree === (await treeOf(remote.top, onto)))) return undefined;
  if (last) {
    remote.notify(`Verifying ${someOf(itemIdsOf(group))} alone on ${branch.base}.`);
    const verified = await verifyAlone(
      visit,
      { base: onto, tree: last.tree },
      itemIdsOf(group).join(),
    );
    if ("failure" in verified) return heldBack(verified.failure);
    const items = visit.store.read().items.filter(({ id }) => itemIdsOf(group).includes(id));
    last.tree = await withStatuses(paths, remote.top, verified.tree, items);
  }
  let commit = onto;
  for (const step of steps)
    commit = await makeCommit(requireCheckout(paths), { parent: commit, ...step });
  const copies = await commitsIn(paths, `${branch.start}..${commit}`);
  return propose(visit, { head, commit, report: namingCopies(report, copies), existing });
}

/** The forge does not have the commits of the user's branch. */
function namingCopies(report: Report, copies: BranchCommit[]): Report {
  const items = report.items.map((item) => {
    const own = copies.flatMap(({ itemId, sha }) => (itemId === item.id ? sha : []));
    const commitSha = item.commitSha && own.pop();
    return { ...item, commitSha, earlierCommits: own };
  });
  return { ...report, items };
}
