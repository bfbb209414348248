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

export const progress = declareVerb({
  name: "progress",
  describe: "Show the notes that agents have left in progress.md",
  target: "backlog",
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
  handledBy(progress, () => import("../commands/progress.ts")),
  handledBy(wait, () => import("../commands/loop/wait.ts")),
  handledBy(projectsList, () => import("../commands/projects/list.ts")),
  handledBy(projectsStatus, () => import("../commands/projects/status.ts")),
];
