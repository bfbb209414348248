import * as flag from "../frame/flag.ts";
import { declareVerb, handledBy, type Verb } from "../frame/verb.ts";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

function parseDuration(text: string): number | undefined {
  const [, amount, unit = "s"] = /^(\d*\.?\d+)(ms|s|m|h)?$/.exec(text) ?? [];
  return amount === undefined ? undefined : Number(amount) * (UNIT_MS[unit] ?? 1);
}

export const status = declareVerb({
  name: "status",
  describe: "Show the loop's state. The exit code tells it too",
  target: "backlog",
  flags: {
    follow: flag.alias(flag.toggle("Keep showing it until the run ends"), "f"),
    interval: flag.withDefault(
      flag.positive("SECONDS", "The time between looks", { max: 86_400 }),
      2,
    ),
    all: flag.toggle("List the live loops of this machine instead"),
  },
});

export const follow = declareVerb({
  name: "follow",
  describe: "Show the run from its start, and live until it ends",
  target: "backlog",
  flags: { verbose: flag.toggle("Show each agent start, tool call and verify too") },
});

export const log = declareVerb({
  name: "log",
  describe: "Show the end of rauf.log, or what the agent said and did on an item",
  target: "backlog",
  flags: {
    tail: flag.integer("N", "How many lines (default: 20, or all with --item)", { min: 0 }),
    follow: flag.alias(flag.toggle("Keep printing new lines"), "f"),
    item: flag.word("ID", 'Show the transcripts of this item, or of "review"'),
  },
  examples: { "rauf log --item 003": "Show every attempt at item 003" },
});

export const progress = declareVerb({
  name: "progress",
  describe: "Show the notes that agents have left in progress.md",
  target: "backlog",
});

export const report = declareVerb({
  name: "report",
  describe: "Show what was done and what it cost, what is left and why",
  target: "backlog",
  flags: { markdown: flag.toggle("Print Markdown for a pull request") },
  examples: { "rauf report --markdown": "Print the body of a pull request" },
});

export const wait = declareVerb({
  name: "loop wait",
  describe: "Wait for the next notable event. Exits 0 with one, 10 on a timeout, 11 at the end",
  target: "backlog",
  flags: {
    sinceSeq: flag.integer("N", "The last call's nextSeq (default: the end of the log)", {
      min: 0,
    }),
    runId: flag.word("ID", "The last call's runId. Another run is replayed from its start"),
    timeout: flag.custom(
      "TIME",
      "How long to wait, in ms, s, m or h (default: 240s)",
      "a time such as 500ms, 30s, 4m or 1h",
      parseDuration,
    ),
  },
});

export const projectsList = declareVerb({
  name: "projects list",
  describe: "List the projects in rootDirectory, or in --root",
});

export const projectsStatus = declareVerb({
  name: "projects status",
  describe: "Show the state of each backlog of those projects",
});

export const watchingVerbs: Verb[] = [
  handledBy(status, () => import("../commands/status.ts")),
  handledBy(follow, () => import("../commands/follow.ts")),
  handledBy(log, () => import("../commands/log.ts")),
  handledBy(progress, () => import("../commands/progress.ts")),
  handledBy(report, () => import("../commands/report.ts")),
  handledBy(wait, () => import("../commands/loop/wait.ts")),
  handledBy(projectsList, () => import("../commands/projects/list.ts")),
  handledBy(projectsStatus, () => import("../commands/projects/status.ts")),
];
