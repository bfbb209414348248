import { RaufError } from "../../../schemas/error.ts";
import { oneLine, plain, plural } from "../../../schemas/text.ts";
import type { Plan } from "../../../services/plan/plan-file.ts";
import type { BacklogStore } from "../../../services/backlog/store.ts";
import { commandFor } from "../../../services/store/paths.ts";
import { remove } from "../../../services/system/files.ts";
import { defineCommand, type FlagValues } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { canAsk, confirm } from "../../terminal/confirm.ts";
import type { Output } from "../../terminal/output.ts";
import { itemGraph } from "./item-text.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

const FLAGS = {
  goal: flag.word("TEXT", "The work in your words, instead of a spec or with one"),
  agent: flag.agent("The agent that plans (default: the project's)"),
  model: flag.word("MODEL", "The model that plans"),
  timeout: { ...flag.positive("MINUTES", "The time for one attempt"), default: 30 },
  dryRun: flag.toggle("Show and save the plan, and add nothing"),
  saved: flag.toggle("Use the last plan, without an agent"),
  yes: flag.yes,
};

type PlanArgs = FlagValues<typeof FLAGS> & { spec?: string };

export const backlogPlanCommand = defineCommand({
  name: "backlog plan",
  describe: "Have an agent split a spec or a goal into items, and add them if you agree",
  target: "backlog",
  positionals: { spec: { describe: "A file that describes the work", optional: true } },
  flags: FLAGS,
  examples: {
    "rauf backlog plan SPEC.md": "Plan from a spec",
    'rauf backlog plan --goal "Export reports as CSV" --dry-run': "See a plan without adding it",
  },
  async handler(args, out) {
    const { addItems } = await import("../../../services/backlog/add-items.ts");
    const { readPlan, savedPlanFile } = await import("../../../services/plan/plan-file.ts");
    const { nextStep } = await import("./next-step.ts");
    const { store, paths, dryRun } = args;
    assertUsable(args);
    const planFile = savedPlanFile(paths);
    const plan = args.saved ? readPlan(store, planFile) : await askAgent(store, args, out);
    if (!plan)
      throw new RaufError(
        "FILE_NOT_FOUND",
        "No plan is saved for this backlog. Give a spec file or --goal.",
      );
    const { drafts, items } = plan;
    if (items.length === 0) {
      out.show({ addedCount: 0, items }, () => "The agent found nothing to do.");
      return;
    }

    const graph = `${itemGraph(items, out.colors)}\n`;
    const later = `The plan is saved as ${planFile}\nTo add it, edited or not: ${commandFor(paths, "backlog plan", "--saved")}`;
    if (dryRun) {
      out.show({ addedCount: 0, items, planFile }, () => `${graph}\n${later}`);
      return;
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
  },
});

/** Refuses before the agent has spent anything. */
function assertUsable({ spec, goal, saved = false, yes, dryRun }: PlanArgs): void {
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

async function askAgent(store: BacklogStore, args: PlanArgs, out: Output): Promise<Plan> {
  const { proposePlan } = await import("../../../services/plan/propose-plan.ts");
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
