import type { DetachedRequest } from "../../services/run/start-detached.ts";
import type { BacklogPaths } from "../../services/store/paths.ts";
import type { Output } from "../terminal/output.ts";
import { givenFlags, type RunArgs } from "./run-flags.ts";

/** What `loop run` and `resume` share. */
export async function runCommand(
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
