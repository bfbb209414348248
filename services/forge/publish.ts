import type { BacklogStore } from "../backlog/store.ts";
import { buildReport } from "../report/report.ts";
import { isOpen } from "./api/forge.ts";
import { contains } from "./branch.ts";
import { pushParkedWork } from "./parked-work.ts";
import { type Proposed, propose } from "./propose.ts";
import type { Destination } from "./remote.ts";
import { proposeParts } from "./split/propose-parts.ts";
import { pullRequestOf, visitRemote } from "./visit.ts";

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
    const parkedRefs = request.parked ? await pushParkedWork(visit) : [];

    const isSplit = request.split || [...branch.pushed.keys()].some((name) => name !== branch.name);
    const pullRequests = isSplit ? await proposeParts(visit) : [];
    if (!isSplit || open) {
      const report = await buildReport(paths, { store, base: branch.baseCommit });
      pullRequests.push(
        await propose(visit, { head: branch.name, commit: branch.commit, existing, report }),
      );
    }
    return { ...where, pullRequests, parkedRefs };
  });
}
