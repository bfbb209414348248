import { forecast, speedUpOf } from "../../../machines/loop/forecast.ts";
import type { Item } from "../../../schemas/backlog.ts";
import type { EventBody } from "../../../schemas/events.ts";
import type { RunFlags, RunOptions } from "../../../schemas/run-options.ts";
import { plural, someOf } from "../../../schemas/text.ts";
import { archivedIds } from "../../backlog/archive.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import type { AgentFindings } from "../agents.ts";
import { NO_VERIFY_COMMAND } from "../options.ts";

const HINT = { workers: 4, speedUp: 1.5, items: 4 };

interface StartFacts {
  paths: BacklogPaths;
  items: Item[];
  options: RunOptions;
  flags: RunFlags;
  branches: { from: string; to: string; unseen: string[] };
  checks: AgentFindings[];
  sandbox: { active: boolean; message: string };
  rebuilt: boolean;
  fresh: boolean;
}

/** What a user should know before they go to bed. */
export function startNotices(facts: StartFacts, fromTakeover: string[]): EventBody[] {
  const { paths, items, options, flags, branches, checks, sandbox, fresh } = facts;
  const { parallel, maxIterations } = options;
  const order = options.review === "alone" ? [] : forecast(items, archivedIds(paths), HINT.workers);
  const speedUp = speedUpOf(order);
  const notes = [
    ...fromTakeover,
    facts.rebuilt &&
      "state.json has no snapshot that can be restored, so the run is rebuilt from the backlog and git.",
    branches.from !== branches.to &&
      `Switching from ${branches.from || "a detached HEAD"} to the new branch ${branches.to}.`,
    "Agents work in private copies. This checkout changes only when an item lands.",
    branches.unseen.length > 0 &&
      `No agent will see what you have not committed: ${someOf(branches.unseen)}.`,
    sandbox.active && sandbox.message,
    ...checks.map((check) => check.pays),
    parallel === 1 &&
      order.length >= HINT.items &&
      speedUp >= HINT.speedUp &&
      `With --parallel ${HINT.workers}, this backlog could finish about ${speedUp.toFixed(1)} times as fast.`,
  ];
  const warnings = [
    order.length > 0 &&
      options.verifyCommand === "" &&
      (flags.verify === false ? "With --no-verify, nothing will be checked." : NO_VERIFY_COMMAND),
    fresh &&
      maxIterations < order.length &&
      `${plural(maxIterations, "iteration")} cannot finish ${plural(order.length, "item")}. Raise the budget with --iterations, or resume afterwards.`,
    !sandbox.active && sandbox.message,
    ...checks.flatMap((check) => check.warnings),
  ];
  return [...notices("info", notes), ...notices("warning", warnings)];
}

function notices(level: "info" | "warning", messages: (string | false | undefined)[]): EventBody[] {
  return messages.flatMap((message) => (message ? [{ type: "notice", level, message }] : []));
}
