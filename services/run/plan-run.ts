import { criticalPath, forecast } from "../../machines/loop/forecast.ts";
import { chosenItems, doneTest } from "../../machines/loop/scheduler.ts";
import { dependenciesOf } from "../../schemas/item-facts.ts";
import type { RunPlan } from "../../schemas/plan.ts";
import type { RunFlags } from "../../schemas/run-options.ts";
import { archivedIds } from "../backlog/archive.ts";
import { withoutElsewhere, withVerdicts } from "../backlog/landed/follow-git.ts";
import { askGit } from "../backlog/landed/verdicts.ts";
import { BacklogStore } from "../backlog/store.ts";
import { atRest } from "../backlog/transitions.ts";
import { assertRunnable } from "../backlog/validate.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { requireMarker } from "../store/settings.ts";
import { resolveOptions } from "./options.ts";
import { outlookFor } from "./outlook.ts";
import { withRequeued } from "./requeue.ts";

/** What a run with these flags would do. It changes nothing. */
export async function planRun(paths: BacklogPaths, flags: RunFlags): Promise<RunPlan> {
  const marker = requireMarker(paths);
  const stored = new BacklogStore(paths).read();
  const verdicts = await askGit(paths, stored.items);
  const backlog = atRest(withVerdicts(withRequeued(stored, { verb: "run", flags }), verdicts));
  assertRunnable(backlog, paths);
  const items = withoutElsewhere(chosenItems(backlog.items, flags.items), verdicts);
  const options = resolveOptions(marker, flags, items);
  const { provider, verifyCommand, maxIterations, parallel: workers } = options;
  const archived = archivedIds(paths);
  const order = forecast(items, archived, workers);
  const runs = new Set(order.map(({ itemId }) => itemId));
  const isDone = doneTest(items, archived);
  return {
    workers,
    provider,
    verifyCommand,
    maxIterations,
    order,
    criticalPath: criticalPath(items.filter(({ id }) => runs.has(id))),
    ...outlookFor(paths, items, options),
    stuck: items
      .filter((item) => item.status === "pending" && !runs.has(item.id))
      .map((item) => ({
        itemId: item.id,
        waitsFor: dependenciesOf(item).filter((id) => !isDone(id) && !runs.has(id)),
      })),
  };
}
