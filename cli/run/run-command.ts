import type { RunFlags } from "../../schemas/run-options.ts";
import type { DetachedRequest } from "../../services/run/start-detached.ts";
import type { Output } from "../frame/output.ts";
import type { Args } from "../frame/verb.ts";
import type { run } from "../verbs/running.ts";

type RunArgs = Args<typeof run>;

/** What `loop run` and `resume` share. */
export async function runCommand(
  start: Pick<DetachedRequest, "verb" | "answers">,
  args: RunArgs,
  out: Output,
): Promise<number> {
  const { paths, ndjson, inspect, follow } = args;
  const request = { ...start, paths, flags: givenFlags(args) };
  if (args.dryRun) {
    const { planRun } = await import("../../services/run/plan-run.ts");
    const { planText } = await import("../view/plan-text.ts");
    const plan = planRun(paths, request.flags);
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
function givenFlags(args: RunArgs): RunFlags {
  const flags: RunFlags = {
    iterations: args.iterations,
    retries: args.retries,
    timeout: args.timeout,
    agent: args.agent,
    model: args.model,
    fallbackAgent: args.fallbackAgent,
    parallel: args.parallel,
    maxCost: args.maxCost,
    maxUsage: args.maxUsage,
    createBranch: args.createBranch,
    notifyCmd: args.notifyCmd,
    ignoreItemModel: args.noModel || undefined,
    review: args.review || undefined,
    reviewOnly: args.reviewOnly || undefined,
    retryBlocked: args.retryBlocked || undefined,
    pauseOnNeedsHuman: args.pauseOnNeedsHuman || undefined,
    force: args.force || undefined,
    suppressIterationReview: args.suppressIterationReview || undefined,
    verify: args.noVerify ? false : undefined,
    sleep: args.noSleep ? false : undefined,
  };
  return Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
}
