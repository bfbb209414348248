import { RaufError } from "../../../schemas/error.ts";
import { oneLine, plain, plural } from "../../../schemas/text.ts";
import { addItems } from "../../../services/backlog/add-items.ts";
import { type Plan, readPlan, savedPlanFile } from "../../../services/plan/plan-file.ts";
import { proposePlan } from "../../../services/plan/propose-plan.ts";
import { BacklogStore } from "../../../services/backlog/store.ts";
import { commandFor } from "../../../services/store/paths.ts";
import { remove } from "../../../services/system/files.ts";
import { canAsk, confirm } from "../../frame/confirm.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";
import { itemGraph } from "./item-text.ts";
import { nextStep } from "./next-step.ts";

type PlanArgs = Args<typeof verbs.plan>;

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

export default async function plan(args: PlanArgs, out: Output): Promise<number> {
  const { paths, dryRun } = args;
  assertUsable(args);
  const store = new BacklogStore(paths);
  const { drafts, items } = args.saved ? savedPlan(store) : await askAgent(store, args, out);
  const planFile = savedPlanFile(paths);
  if (items.length === 0) {
    out.show({ addedCount: 0, items }, () => "The agent found nothing to do.");
    return 0;
  }

  const graph = `${itemGraph(items, out.colors)}\n`;
  const later = `The plan is saved as ${planFile}\nTo add it, edited or not: ${commandFor(paths, "backlog plan", "--saved")}`;
  if (dryRun) {
    out.show({ addedCount: 0, items, planFile }, () => `${graph}\n${later}`);
    return 0;
  }
  if (args.yes) out.say(graph);
  else out.warn(`${graph}\n${later}\n`);
  await confirm(`Add ${plural(items.length, "item")} now?`, args);
  const added = await addItems(store, drafts);
  remove(planFile);
  out.report(
    { addedCount: added.length, items: added },
    () => `Added ${plural(added.length, "item")}.\n${nextStep(paths, "loop run")}`,
  );
  return 0;
}

/** Refuses before the agent has spent anything. */
function assertUsable({ spec, goal, saved, yes, dryRun }: PlanArgs): void {
  if (saved === (spec !== undefined || goal !== undefined)) {
    throw new RaufError(
      "USAGE_ERROR",
      'Say what to plan with a spec file or --goal "text", or else use --saved.',
    );
  }
  if (!yes && !dryRun && !canAsk()) {
    throw new RaufError(
      "USAGE_ERROR",
      "There is no terminal to confirm the plan on. Add --dry-run to see it, or --yes to add it.",
    );
  }
}

function savedPlan(store: BacklogStore): Plan {
  const saved = readPlan(store, savedPlanFile(store.paths));
  if (saved) return saved;
  throw new RaufError(
    "FILE_NOT_FOUND",
    "No plan is saved for this backlog. Give a spec file or --goal.",
  );
}

async function askAgent(store: BacklogStore, args: PlanArgs, out: Output): Promise<Plan> {
  const stop = new AbortController();
  const abort = () => stop.abort();
  for (const name of STOP_SIGNALS) process.on(name, abort);
  try {
    return await proposePlan(store, {
      specFile: args.spec,
      goal: args.goal,
      agent: args.agent,
      model: args.model,
      timeoutMinutes: args.timeout,
      signal: stop.signal,
      onAttempt: (name, fault) =>
        out.say(
          fault
            ? `Asking ${name} again: ${plain(fault)}`
            : `${name} is reading a copy of the project…`,
        ),
      onActivity(activity) {
        if (activity.kind !== "tool" || activity.phase !== "start") return;
        out.say(out.colors.dim(`  ${oneLine(`${activity.name} ${activity.detail ?? ""}`, 90)}`));
      },
    });
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, abort);
  }
}
