import { RaufError } from "../../schemas/error.ts";
import type { FlagValues } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";

export const parallel = flag.integer("N", "How many agents work at once (default: 1)", { max: 64 });

export const AGENT_FLAGS = {
  agent: flag.agent("The agent for items that name none. See: rauf agents"),
  model: flag.word("MODEL", "The model for items that name none"),
  timeout: flag.positive(
    "MINUTES",
    "The time limit of one attempt (default: sessionTimeout, or 60)",
  ),
};

export const ndjson = flag.toggle("Print each event as a line of JSON, then the result");

export function temporalFlag(describe: string) {
  return flag.custom("HOST:PORT", describe, "an address such as localhost:7233", (value) =>
    /^([\w.-]+|\[[\da-f:]+\]):\d{1,5}$/i.test(value) ? value : undefined,
  );
}

export const RUN_FLAGS = {
  iterations: flag.integer("N", "Stop after this many attempts in all (default: fits the backlog)"),
  retries: flag.integer("N", "The attempts that one item gets (default: 3)"),
  ...AGENT_FLAGS,
  noModel: flag.toggle("Ignore the models that items name"),
  fallbackAgent: flag.word("ID", "The agent to use while the first is at its usage limit"),
  effort: flag.word(
    "LEVEL",
    "The reasoning effort for items that name none, in the agent's own word",
  ),
  escalateModel: flag.word("MODEL", "A stronger model for an item's last attempt"),
  noContinue: flag.toggle("Start each retry in a new conversation"),
  items: flag.list("IDS", "Work only on these items, as 004,007, and on what they depend on"),
  until: flag.custom(
    "HH:MM",
    "Start no attempt after this time of day",
    "a time of day such as 07:00",
    (value) => (/^([01]?\d|2[0-3]):[0-5]\d$/.test(value) ? value : undefined),
  ),
  parallel,
  eager: flag.toggle("Start on an item while those that it depends on are still being verified"),
  temporal: temporalFlag("Send attempts and verifies to workers, through this Temporal server"),
  sandbox: flag.choice("MODE", "How agents and checks are confined (default: auto)", [
    "auto",
    "required",
    "strict",
    "off",
  ]),
  maxTokens: flag.integer("N", "Start no attempt once the run has used this many tokens"),
  maxCost: flag.positive("USD", "Start no attempt once the run has cost this much"),
  maxUsage: flag.positive("PERCENT", "Treat this share of a usage window as its limit", {
    max: 100,
  }),
  noSleep: flag.toggle("Halt at a usage limit instead of sleeping until it resets"),
  noVerify: flag.toggle("Commit what the agent calls done without running the verify command"),
  review: flag.toggle("Review the work at the end, and work the items that the review adds"),
  reviewOnly: flag.toggle("Review the work at the end, and leave its new items pending"),
  retryBlocked: flag.toggle("Make blocked items pending again first"),
  pauseOnNeedsHuman: flag.toggle("Halt at the first question instead of going on with other items"),
  createBranch: flag.word("NAME", "Create this branch and work on it"),
  force: flag.toggle(
    "Stay on main or master instead of creating a rauf/… branch, and start although tracked files are modified",
  ),
  seedBacklog: flag.toggle("Commit an uncommitted backlog first (a run always does)"),
  suppressIterationReview: flag.toggle("Give the agent ENABLE_CODE_SECURITY_REVIEW=0"),
  pr: flag.toggle("At the end, push the branch and open or update its pull request"),
  notifyCmd: flag.word("CMD", "A shell command to run when the loop needs you or ends"),
  dryRun: flag.toggle("Show the plan and change nothing"),
  ndjson,
  detached: { ...flag.toggle("Run in the background"), alias: "d" },
  follow: {
    ...flag.toggle("With --detached, watch the run. Ctrl-C then leaves it running"),
    alias: "f",
  },
  inspect: flag.toggle("Serve a page that shows the statecharts live"),
};

export type RunArgs = FlagValues<typeof RUN_FLAGS>;

/** An empty `--items`, as from an unset shell variable, must not mean every item. */
export function namedItems(items: string[] | undefined): string[] | undefined {
  if (items?.length !== 0) return items;
  throw new RaufError(
    "USAGE_ERROR",
    "--items names no item. Give ids, as in --items 001,002, or leave it out.",
  );
}
