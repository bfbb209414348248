import type { LoopEvent } from "../../../schemas/events.ts";
import type { LoopStatus } from "../../../schemas/state.ts";
import { type LoopSnapshot, loopStatusOf } from "./loop-state.ts";
import type { RunLock } from "../../store/run-lock.ts";
import { registerLoop, unregisterLoop } from "../../store/active-loops.ts";
import { remove } from "../../system/files.ts";
import { createNotifier } from "./notify.ts";
import type { RunRequest } from "../run-request.ts";

/** Shows a run to all who do not read its journal: the caller, the notify command and the signal files. */
export function openPublisher(
  { paths, onEvent }: RunRequest,
  notifyCommand: string | undefined,
  lock: RunLock,
) {
  for (const file of [paths.done, paths.iterationStatus]) remove(file);
  const notifier = createNotifier(paths, notifyCommand);
  let registered: LoopStatus | undefined;

  function tell(event: LoopEvent): void {
    onEvent?.(event);
    notifier.consider(event);
  }

  return {
    tell,
    publish(events: LoopEvent[], snapshot: LoopSnapshot): void {
      lock.mirror();
      const status = loopStatusOf(snapshot);
      if (status !== registered) registerLoop(paths, status);
      registered = status;
      events.forEach(tell);
    },
    async close(): Promise<void> {
      unregisterLoop(paths);
      lock.release();
      await notifier.finished();
    },
  };
}
