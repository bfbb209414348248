import type { BacklogStore } from "../../../services/backlog/store.ts";
import { type WatchResult, watch, type WatchRequest } from "../../../services/forge/sync/watch.ts";
import { deriveStatus } from "../../../services/report/derive-status.ts";
import { exitCodeOf } from "../../../services/report/exit-code.ts";
import { commandFor } from "../../../services/store/paths.ts";
import { runForeground } from "../../run/run-foreground.ts";
import type { Output } from "../../terminal/output.ts";
import { checksLines, publishedText, takenLines } from "./pr-text.ts";

export async function watchCommand(
  store: BacklogStore,
  request: Omit<WatchRequest, "run" | "onSync" | "onPublish">,
  out: Output,
): Promise<number> {
  const { paths } = store;
  // The watch's own result is the only JSON.
  const forRuns = out.json ? { ...out, json: false, quiet: true } : out;
  let lastChecks = "";
  const result = await watch(store, {
    ...request,
    run: (flags) => runForeground({ paths, verb: "run", flags }, forRuns, { summary: false }),
    onPublish: (published) => out.say(publishedText(published)),
    onSync(synced) {
      const checks = checksLines(synced).join("\n");
      if (checks !== lastChecks) out.say(checks);
      lastChecks = checks;
      for (const line of takenLines(synced)) out.say(line);
    },
  });

  const report = commandFor(paths, "report");
  const runsCode = exitCodeOf(deriveStatus(paths)) || 1;
  const endings: Record<WatchResult, [code: number, text: string]> = {
    green: [0, "No check is failing or running, and all feedback has been worked on and pushed."],
    closed: [0, "No pull request is open any more."],
    needs_you: [
      runsCode,
      `A check or an item is left that needs you. See the lines above, and: ${report}`,
    ],
    run_stopped: [runsCode, `The run stopped before its end. See: ${report}`],
    out_of_budget: [
      4,
      "The budget is used up, and work is left. Run the command again for a new budget.",
    ],
    timed_out: [
      10,
      "The checks did not end in time. Run the command again, or give --wait more minutes.",
    ],
  };
  const [code, text] = endings[result.ending];
  out.report(result, () => text);
  return code;
}
