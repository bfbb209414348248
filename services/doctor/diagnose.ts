import { doneTest, eligibleItems } from "../../machines/loop/scheduler.ts";
import type { Item } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import type { LockSummary } from "../../schemas/status.ts";
import { plural } from "../../schemas/text.ts";
import { canonicalProvider } from "../agent/agent-choice.ts";
import { valueOrFault } from "../agent/list-agents.ts";
import { archivedIds } from "../backlog/archive.ts";
import { describeVerdicts, withoutElsewhere, withVerdicts } from "../backlog/landed/follow-git.ts";
import { askGit } from "../backlog/landed/verdicts.ts";
import { BacklogStore } from "../backlog/store.ts";
import { atRest } from "../backlog/transitions.ts";
import { assertRunnable } from "../backlog/validate.ts";
import { gitProblems } from "../landing/readiness.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { requireMarker } from "../store/settings.ts";
import { resolveOptions } from "../run/options.ts";
import { acquireRunLock, inspectLock } from "../store/run-lock.ts";
import { sandboxStatus } from "../workspace/sandbox/status.ts";
import { checkAgents } from "./agents.ts";
import { type Check, examine, type Diagnosis, ok, problem, warning } from "./check.ts";
import { checkCommitMessages } from "./commit-messages.ts";
import { checkVerifyCommand } from "./verify-command.ts";

/** Everything that would stop or weaken a run, each with its fix. It changes nothing in the checkout. */
export async function diagnose(
  paths: BacklogPaths,
  request: { agent?: string; runVerify: boolean },
): Promise<Check[]> {
  const agent = request.agent === undefined ? undefined : canonicalProvider(request.agent);
  const lock = inspectLock(paths);
  const found = valueOrFault(() => requireMarker(paths));
  const marker = found instanceof RaufError ? undefined : found;
  const backlog = valueOrFault(() => new BacklogStore(paths).read());
  const items = backlog instanceof RaufError ? [] : backlog.items;
  const options = () => resolveOptions(marker ?? { rauf: true }, { agent }, items);

  const checks = await Promise.all([
    examine("git", () => checkGit(paths, lock)),
    examine("project", () => [
      found instanceof RaufError ? problem(found.message) : ok(paths.marker),
    ]),
    examine("backlog", async () => {
      if (backlog instanceof RaufError)
        return found instanceof RaufError && found.code === "NOT_INSTALLED"
          ? []
          : [problem(backlog.message)];
      assertRunnable(backlog, paths);
      const verdicts = await askGit(paths, items);
      const here = withoutElsewhere(atRest(withVerdicts(backlog, verdicts)).items, verdicts);
      return [checkItems(paths, here), ...describeVerdicts(verdicts).map(warning)];
    }),
    examine("agent", () => checkAgents(marker, options(), items, paths.projectPath)),
    examine("verify", async () =>
      marker
        ? [await checkVerifyCommand(paths, marker, options(), request.runVerify && !lock.alive)]
        : [],
    ),
    examine("sandbox", async () => {
      const { sandbox } = options();
      const { active, message } = await sandboxStatus({
        sandbox,
        sandboxAllow: marker?.options?.sandboxAllow ?? {},
      });
      return [active ? ok(message) : warning(message)];
    }),
    examine("lock", () => [checkLock(paths, lock)]),
  ]);
  // Alone, since it has the lock and the workspace that verify had.
  const messages = await examine("git", () => {
    if (!marker || !paths.checkout || lock.present) return [];
    const { release } = acquireRunLock(paths);
    return checkCommitMessages(paths, marker, options()).finally(release);
  });
  return checks.toSpliced(1, 0, messages).flat();
}

async function checkGit(paths: BacklogPaths, lock: LockSummary): Promise<Diagnosis[]> {
  // A run, live or cut short, goes on beside uncommitted edits.
  const problems = (await gitProblems(paths)).filter(
    ({ details }) => !(lock.present && details?.files),
  );
  return problems.length > 0
    ? problems.map(({ message }) => problem(message))
    : [ok("The repository is ready.")];
}

/** `ok` only if a run would find an item to start. */
function checkItems(paths: BacklogPaths, items: Item[]): Diagnosis {
  const waiting = items.filter(({ status }) => status === "pending").length;
  if (eligibleItems(items, doneTest(items, archivedIds(paths)), 1).length > 0)
    return ok(`Valid, with ${waiting} of ${plural(items.length, "item")} to do.`);
  return items.some(({ status }) => status !== "done")
    ? warning(`Every open item is blocked, or waits. See why: ${commandFor(paths, "report")}`)
    : warning(
        `No item is pending. Add one: ${commandFor(paths, "backlog add", "--title", "What to do")}`,
      );
}

function checkLock(paths: BacklogPaths, { alive, stale, pid }: LockSummary): Diagnosis {
  if (alive) {
    return problem(
      `A loop is running (pid ${pid}).\nWatch it: ${commandFor(paths, "follow")}\nStop it: ${commandFor(paths, "loop stop")}`,
    );
  }
  return stale
    ? warning(`The last run was cut short. Continue it: ${commandFor(paths, "resume")}`)
    : ok("No loop is running.");
}
