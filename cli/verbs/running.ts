import * as flag from "../frame/flag.ts";
import { declareVerb, handledBy, type Verb } from "../frame/verb.ts";

const AGENT_FLAGS = {
  agent: flag.alias(
    flag.word("ID", "The agent for items that name none. See: rauf agents"),
    "provider",
  ),
  model: flag.word("MODEL", "The model for items that name none"),
  timeout: flag.positive(
    "MINUTES",
    "The time limit of one attempt (default: sessionTimeout, or 60)",
  ),
};

const ndjson = flag.toggle("Print each event as a line of JSON, then the result");

const RUN_FLAGS = {
  iterations: flag.integer("N", "Stop after this many attempts in all (default: fits the backlog)"),
  retries: flag.integer("N", "The attempts that one item gets (default: 3)"),
  ...AGENT_FLAGS,
  noModel: flag.toggle("Ignore the models that items name"),
  fallbackAgent: flag.word("ID", "The agent to use while the first is at its usage limit"),
  parallel: flag.integer("N", "Work on up to N items at once, in worktrees", { max: 64 }),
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
  force: flag.toggle("Stay on main or master instead of creating a rauf/… branch"),
  seedBacklog: flag.toggle("Commit an uncommitted backlog first (a run always does)"),
  suppressIterationReview: flag.toggle("Give the agent ENABLE_CODE_SECURITY_REVIEW=0"),
  notifyCmd: flag.word("CMD", "A shell command to run when the loop needs you or ends"),
  dryRun: flag.toggle("Show the plan and change nothing"),
  ndjson,
  detached: flag.alias(flag.toggle("Run in the background"), "d"),
  follow: flag.alias(
    flag.toggle("With --detached, watch the run. Ctrl-C then leaves it running"),
    "f",
  ),
  inspect: flag.toggle("Serve a page that shows the statecharts live"),
};

export const run = declareVerb({
  name: "loop run",
  describe: "Work through the backlog",
  target: "backlog",
  flags: RUN_FLAGS,
  examples: {
    "rauf loop run": "Run the backlog of this folder",
    "rauf loop run --parallel 4 --detached": "Run four items at once, in the background",
    "rauf loop run --dry-run": "Show the order, and what more workers would gain",
  },
});

export const resume = declareVerb({
  name: "resume",
  describe: "Continue a loop that stopped or crashed, with the flags that it had",
  target: "backlog",
  flags: { answer: flag.pairs(["ID", "TEXT"], "Answer an item's question first"), ...RUN_FLAGS },
  examples: { 'rauf resume --answer 003 "Use Postgres"': "Answer item 003 and continue" },
});

export const stop = declareVerb({
  name: "loop stop",
  describe: "Stop the loop once its running items have finished",
  target: "backlog",
  flags: { now: flag.toggle("End the agents now, and park their edits") },
});

export const review = declareVerb({
  name: "loop review",
  describe: "Have an agent review the finished work and add items for what it finds",
  target: "backlog",
  flags: {
    items: flag.list("IDS", "The items to review, as a,b (default: all that are done)"),
    ...AGENT_FLAGS,
    ndjson,
  },
});

export const reset = declareVerb({
  name: "reset",
  describe: "Forget a stopped run, and make its deferred and interrupted items pending",
  target: "backlog",
});

export const background = declareVerb({
  name: "loop background",
  describe: "The process behind --detached",
  target: "backlog",
  hidden: true,
});

export const runningVerbs: Verb[] = [
  handledBy(run, () => import("../commands/loop/run.ts")),
  handledBy(stop, () => import("../commands/loop/stop.ts")),
  handledBy(review, () => import("../commands/loop/review.ts")),
  handledBy(background, () => import("../commands/loop/background.ts")),
  handledBy(resume, () => import("../commands/resume.ts")),
  handledBy(reset, () => import("../commands/reset.ts")),
];
