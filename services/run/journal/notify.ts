import { endsRun, isLongSleep, type LoopEvent } from "../../../schemas/events.ts";
import { runShell } from "../../process/run-shell.ts";
import { appendLogLine } from "../../store/text-log.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { describeEvent } from "../../events/event-text.ts";
import { createMutex } from "../../system/mutex.ts";

const TIME_LIMIT_MS = 30_000;
/** Linux refuses to start a program with a variable of more than 128 KB. */
const LONGEST_TEXT = 8000;

/** Runs the user's notify command for each event worth waking up for, one at a time. */
export function createNotifier(paths: BacklogPaths, command: string | undefined) {
  const inTurn = createMutex();

  async function run(shell: string, event: LoopEvent): Promise<void> {
    const env = {
      RAUF_EVENT: event.type,
      RAUF_EVENT_JSON: JSON.stringify(event, (_, value: unknown) =>
        typeof value === "string" ? value.slice(0, LONGEST_TEXT) : value,
      ),
      RAUF_MESSAGE: describeEvent(event),
      RAUF_ITEM_ID: "itemId" in event ? event.itemId : undefined,
      RAUF_PROJECT: paths.projectPath,
    };
    const result = await runShell(shell, { cwd: paths.projectPath, env, timeoutMs: TIME_LIMIT_MS });
    // Its output could show a secret of the command's, so it is not logged.
    if (!result.passed) appendLogLine(paths, `Warning: the notify command ${result.ending}.`);
  }

  return {
    consider(event: LoopEvent): void {
      if (command && deservesNotice(event)) inTurn(() => run(command, event)).catch(() => {});
    },
    finished: () => inTurn(() => {}),
  };
}

function deservesNotice(event: LoopEvent): boolean {
  if (event.type === "sleep_start") return isLongSleep(event);
  if (event.type === "backoff_start") return event.outageBegins === true;
  return event.type === "needs_human" || event.type === "item_blocked" || endsRun(event);
}
