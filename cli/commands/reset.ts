import { oneLine, plural } from "../../schemas/text.ts";
import { defineCommand } from "../parser/command.ts";

export const resetCommand = defineCommand({
  name: "reset",
  describe: "Forget a stopped run, and make its deferred and interrupted items pending",
  target: "backlog",
  async handler({ store, paths }, out) {
    const { resetRun } = await import("../../services/run/reset-run.ts");
    const { branchStatus } = await import("../../services/report/branch-status.ts");
    const { nextSteps } = await import("../../services/report/next-steps.ts");
    const { nextLines } = await import("../view/status-text.ts");
    const result = await resetRun(paths);
    const { status, items } = await branchStatus(store);
    const listed = (what: string, ids: string[]) =>
      ids.length > 0 && oneLine(`${what}: ${ids.join(", ")}`);
    out.report(result, () =>
      [
        ...result.notices.map((notice) => oneLine(notice)),
        result.stateCleared ? "The last run is forgotten." : "There was no run to forget.",
        result.lockCleared && "Removed the lock of a dead runner.",
        listed("Found committed, and marked done", result.recovered),
        result.stalledReset > 0 &&
          `Made ${plural(result.stalledReset, "interrupted item")} pending again.`,
        listed("Deferred, and now pending again", result.requeued),
        listed("Still blocked", result.keptBlocked),
        !result.treeClean &&
          "The checkout has changes of yours. Commit or stash them before a run.",
        ...nextLines(nextSteps(paths, status, items), out.colors),
      ]
        .filter(Boolean)
        .join("\n"),
    );
  },
});
