import type { Report } from "../../schemas/report.ts";
import type { BacklogStore } from "../backlog/store.ts";
import { buildReport } from "../report/report.ts";
import { isOpen } from "./api/forge.ts";
import { contains } from "./branch.ts";
import { commitsIn, itemIdsOf } from "./commits.ts";
import { pushParkedWork } from "./parked-work.ts";
import { type Proposed, propose } from "./propose.ts";
import { proposeParts } from "./split/propose-parts.ts";
import { type Destination, pullRequestOf, type Visit, visitRemote } from "./visit.ts";

export interface PublishRequest extends Destination {
  split?: boolean;
  /** Also pushes the unfinished items' parked work. */
  parked?: boolean;
  /** Is asked before the branch's first push, and throws to refuse. */
  confirm?: (question: string) => Promise<void>;
}

export interface Published {
  remote: string;
  base: string;
  pullRequests: Proposed[];
  parkedRefs: string[];
}

/** Pushes the checked-out branch, and opens or updates its pull request. A branch that was split stays split. */
export function publish(store: BacklogStore, request: PublishRequest): Promise<Published> {
  return visitRemote(store, request, async (visit) => {
    const { paths, remote, branch } = visit;
    const existing = await pullRequestOf(visit, branch.name);
    const where = { remote: remote.name, base: branch.base };
    const open = existing && isOpen(existing) ? existing : undefined;
    const isOver =
      existing && !open && (await contains(remote.top, existing.commit, branch.commit));
    if (!open && !isOver && branch.commit === branch.start)
      return { ...where, pullRequests: [], parkedRefs: [] };
    if (branch.pushed.size === 0 && !isOver) {
      await request.confirm?.(
        `Push ${branch.name} to ${remote.name}, to be merged into ${branch.base}?`,
      );
    }
    // First, so that the remote's backlog never names work that the remote lacks.
    const parkedRefs = request.parked ? await pushParkedWork(store, remote) : [];

    const report = await buildReport(paths, { store });
    const isSplit = request.split || [...branch.pushed.keys()].some((name) => name !== branch.name);
    const pullRequests = isSplit ? await proposeParts(visit, report) : [];
    if (!isSplit || open) {
      const whole = { head: branch.name, commit: branch.commit, existing };
      pullRequests.push(await propose(visit, { ...whole, report: await ofBranch(visit, report) }));
    }
    return { ...where, pullRequests, parkedRefs };
  });
}

/** Without the items that were done before the branch began. */
async function ofBranch({ paths, branch }: Visit, report: Report): Promise<Report> {
  const ids = new Set(itemIdsOf(await commitsIn(paths, `${branch.start}..${branch.commit}`)));
  const isEarlier = ({ id, outcome }: Report["items"][number]) =>
    (outcome === "done" || outcome === "rejected") && !ids.has(id);
  return { ...report, items: report.items.filter((item) => !isEarlier(item)) };
}
