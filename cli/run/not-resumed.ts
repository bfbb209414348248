import { type BacklogPaths, commandFor } from "../../services/store/paths.ts";
import type { Published } from "../../services/forge/publish.ts";
import type { NotResumed } from "../../services/run/run-request.ts";
import { BacklogStore } from "../../services/backlog/store.ts";
import { branchStatus } from "../../services/report/branch-status.ts";
import { exitCodeOf } from "../../services/report/exit-code.ts";
import type { Output } from "../terminal/output.ts";
import { printSummary } from "../view/watch-run.ts";

/** Says why `resume` started nothing, and gives the exit code. */
export async function reportNotResumed(
  paths: BacklogPaths,
  { reason, pullRequests }: NotResumed & Partial<Pick<Published, "pullRequests">>,
  out: Output,
  ndjson: boolean,
): Promise<number> {
  const reply = { resumed: false, reason, pullRequests };
  const texts = {
    all_items_done: "Nothing to resume: every item is done.",
    no_eligible_items: "Nothing to resume: no item can run.",
    loop_is_live: `The loop is already running, and has been told. Watch it: ${commandFor(paths, "follow")}`,
  };
  if (ndjson) out.print(JSON.stringify(reply));
  else out.report(reply, () => texts[reason]);
  if (reason === "no_eligible_items" && !ndjson) await printSummary(paths, out);
  if (reason === "loop_is_live") return 0;
  return exitCodeOf((await branchStatus(new BacklogStore(paths))).status);
}
