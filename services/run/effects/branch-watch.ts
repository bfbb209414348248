import type { Item } from "../../../schemas/backlog.ts";
import { notice } from "../../attempt/site.ts";
import { describeVerdicts, followGit, withoutElsewhere } from "../../backlog/landed/follow-git.ts";
import type { Verdict } from "../../backlog/landed/verdicts.ts";
import { tryGit } from "../../git/git.ts";
import { currentBranch } from "../../landing/branch.ts";
import type { RunScope } from "./run-scope.ts";

/** Keeps a run's backlog in line with its branch, which the user may reset or revert at any time. */
export class BranchWatch {
  readonly #scope: RunScope;
  readonly #told = new Set<string>();
  #verdicts: Verdict[] = [];
  #lastMove: string | undefined;

  constructor(scope: RunScope) {
    this.#scope = scope;
  }

  /** Without those that are done on another branch. */
  items(): Item[] {
    return withoutElsewhere(this.#scope.store.read().items, this.#verdicts);
  }

  /** Asks git at first, and again whenever something other than a landing has moved the branch. */
  async look(): Promise<void> {
    const { checkout, store, branch, runId } = this.#scope;
    // The reflog's entries for landings begin with "rauf", and git cannot invert this search.
    const { stdout: move } = await tryGit(checkout.top, [
      ...["log", "--walk-reflogs", "--no-show-signature", "-1", "--date=unix", "--format=%H %gd"],
      ...["--grep-reflog=^[^r]", "--grep-reflog=^r[^a]", `refs/heads/${branch}`, "--"],
    ]);
    if (move === this.#lastMove || (await currentBranch(checkout.top)) !== branch) return;
    this.#verdicts = await followGit(store, runId);
    this.#lastMove = move;
    for (const message of describeVerdicts(this.#verdicts)) {
      if (!this.#told.has(message)) notice(this.#scope, message, undefined, "warning");
      this.#told.add(message);
    }
  }
}
