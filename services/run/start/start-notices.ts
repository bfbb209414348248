import path from "node:path";
import { forecast } from "../../../machines/loop/forecast.ts";
import type { Item } from "../../../schemas/backlog.ts";
import type { EventBody } from "../../../schemas/events.ts";
import { describeEager, describeTimes } from "../../../schemas/plan.ts";
import type { RunFlags, RunOptions } from "../../../schemas/run-options.ts";
import { plural, someOf } from "../../../schemas/text.ts";
import { specsOf } from "../../attempt/open-workspace.ts";
import { archivedIds } from "../../backlog/archive.ts";
import type { Status } from "../../git/status.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import type { AgentFindings } from "../agents.ts";
import { NO_VERIFY_COMMAND } from "../options.ts";
import { outlookFor } from "../outlook.ts";

const HINT = { workers: 4, speedUp: 1.5, eagerSpeedUp: 1.1, items: 4 };

interface StartFacts {
  paths: BacklogPaths;
  items: Item[];
  options: RunOptions;
  flags: RunFlags;
  branches: { from: string; to: string; changes: Status["changes"] };
  checks: AgentFindings[];
  sandbox: { active: boolean; message: string };
  rebuilt: boolean;
  fresh: boolean;
}

/** What a user should know before they go to bed. */
export function startNotices(facts: StartFacts, fromTakeover: string[]): EventBody[] {
  const { paths, items, options, flags, branches, checks, sandbox, fresh } = facts;
  const { parallel, maxIterations } = options;
  const order = options.review === "alone" ? [] : forecast(items, archivedIds(paths), parallel);
  const specs = new Set(items.flatMap((item) => specsOf(paths, item)));
  const top = paths.checkout?.top ?? paths.projectPath;
  const unseen = branches.changes.flatMap(({ path: name, untracked }) =>
    untracked && specs.has(path.join(top, name)) ? [] : name,
  );
  const notes = [
    ...fromTakeover,
    facts.rebuilt &&
      "state.json has no snapshot that can be restored, so the run is rebuilt from the backlog and git.",
    branches.from !== branches.to &&
      `Switching from ${branches.from || "a detached HEAD"} to the new branch ${branches.to}.`,
    "Agents work in private copies. This checkout changes only when an item lands.",
    unseen.length > 0 && `No agent will see what you have not committed: ${someOf(unseen)}.`,
    sandbox.active && sandbox.message,
    ...checks.map((check) => check.pays),
    ...(order.length > 0 ? timeNotes(facts, order.length) : []),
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

function timeNotes(
  { paths, items, options }: StartFacts,
  count: number,
): (string | false | undefined)[] {
  const { speedUps, times } = outlookFor(paths, items, options);
  const speedUp = speedUps.find(({ workers }) => workers === HINT.workers)?.speedUp ?? 1;
  return [
    times && describeTimes(times),
    times &&
      (options.eager || times.totalMs >= HINT.eagerSpeedUp * times.eagerMs) &&
      describeEager(times),
    options.parallel === 1 &&
      count >= HINT.items &&
      speedUp >= HINT.speedUp &&
      `With --parallel ${HINT.workers}, this backlog could finish ${times ? "about" : "up to"} ${speedUp.toFixed(1)} times as fast.`,
  ];
}

function notices(level: "info" | "warning", messages: (string | false | undefined)[]): EventBody[] {
  return messages.flatMap((message) => (message ? [{ type: "notice", level, message }] : []));
}
