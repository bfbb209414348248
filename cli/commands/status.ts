import { BacklogStore } from "../../services/backlog/store.ts";
import { deriveStatus } from "../../services/report/derive-status.ts";
import { exitCodeOf } from "../../services/report/exit-code.ts";
import type { Output } from "../frame/output.ts";
import type { Args } from "../frame/verb.ts";
import type { status } from "../verbs/watching.ts";
import { type Look, showLooks } from "../view/looks.ts";

export default async (args: Args<typeof status>, out: Output) => {
  const { paths } = args;
  const intervalMs = args.follow ? args.interval * 1000 : undefined;
  if (args.all) {
    const { lookAtAllLoops } = await import("../view/all-loops.ts");
    return showLooks(() => lookAtAllLoops(out.colors), out, intervalMs);
  }
  // Scripts poll with --json, which needs none of the code behind the text.
  const view = out.json ? undefined : await import("../view/status-text.ts");
  const store = new BacklogStore(paths);
  const look = (): Look => {
    const value = deriveStatus(paths, store);
    const { loopState, iteration, currentItem, activeItems, backlogSummary, health } = value;
    return {
      value,
      text: () => view?.statusText(paths, value, out.colors) ?? "",
      news: [loopState, iteration, currentItem, activeItems, backlogSummary, health?.stuckWarning],
      live: value.lock.alive,
      exitCode: exitCodeOf(value),
    };
  };
  return showLooks(look, out, intervalMs);
};
