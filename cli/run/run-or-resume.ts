import { type RunFlags, runFlagsSchema } from "../../schemas/run-options.ts";
import { definedFields } from "../../services/backlog/add-items.ts";
import type { DetachedRequest } from "../../services/run/start-detached.ts";
import type { BacklogPaths } from "../../services/store/paths.ts";
import type { Output } from "../terminal/output.ts";
import { namedItems, type RunArgs } from "./run-flags.ts";

/** What `loop run` and `resume` share. */
export async function runOrResume(
  start: Pick<DetachedRequest, "verb" | "answers">,
  args: RunArgs & { paths: BacklogPaths },
  out: Output,
): Promise<number> {
  const { paths, ndjson = false, inspect, follow = false } = args;
  const request = { ...start, paths, flags: givenFlags(args) };
  if (args.dryRun) {
    const { planRun } = await import("../../services/run/plan-run.ts");
    const { planText } = await import("../view/plan-text.ts");
    const plan = await planRun(paths, request.flags);
    if (ndjson) out.print(JSON.stringify(plan));
    else out.show(plan, () => planText(plan, out.colors));
    return 0;
  }
  if (args.detached) {
    const { runDetached } = await import("./run-detached.ts");
    return runDetached({ ...request, inspect }, out, { ndjson, follow });
  }
  const { runForeground } = await import("./run-foreground.ts");
  return runForeground(request, out, { ndjson, inspect });
}

/** A flag that was not given is left out, so that the saved one or the marker's applies. */
export function givenFlags(args: RunArgs): RunFlags {
  const renamed = {
    items: namedItems(args.items),
    ignoreItemModel: args.noModel,
    verify: args.noVerify ? false : undefined,
    continueConversations: args.noContinue ? false : undefined,
    sleep: args.noSleep ? false : undefined,
  };
  return definedFields(runFlagsSchema.parse({ ...args, ...renamed }));
}
