import { oneLine, plural } from "../../schemas/text.ts";
import { resetRun } from "../../services/run/reset-run.ts";
import { deriveStatus } from "../../services/report/derive-status.ts";
import { nextSteps } from "../../services/report/next-steps.ts";
import type { Output } from "../frame/output.ts";
import type { Args } from "../frame/verb.ts";
import type { reset } from "../verbs/running.ts";
import { nextLines } from "../view/status-text.ts";

export default async ({ paths }: Args<typeof reset>, out: Output) => {
  const result = await resetRun(paths);
  const listed = (what: string, ids: string[]) =>
    ids.length > 0 && oneLine(`${what}: ${ids.join(", ")}`);
  out.report(result, () =>
    [
      result.stateCleared ? "The last run is forgotten." : "There was no run to forget.",
      result.lockCleared && "Removed the lock of a dead runner.",
      listed("Found committed, and marked done", result.recovered),
      result.stalledReset > 0 &&
        `Made ${plural(result.stalledReset, "interrupted item")} pending again.`,
      listed("Deferred, and now pending again", result.requeued),
      listed("Still blocked", result.keptBlocked),
      !result.treeClean && "The checkout has changes of yours. Commit or stash them before a run.",
      ...nextLines(nextSteps(paths, deriveStatus(paths)), out.colors),
    ]
      .filter(Boolean)
      .join("\n"),
  );
  return 0;
};
