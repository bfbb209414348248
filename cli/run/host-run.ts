import type { LoopResult } from "../../schemas/state.ts";
import type { NotResumed, RunHandle, RunRequest } from "../../services/run/run-request.ts";
import { startRun } from "../../services/run/start-run.ts";
import { catchSignals } from "./signals.ts";

interface Host {
  /** Whether to serve the inspector. */
  inspect?: boolean;
  tell: (text: string) => void;
  onStart(run: RunHandle, inspectorUrl?: string): void | Promise<void>;
}

/** Has a run in this process, from its start to its rest, with the process's signals as its cancels. */
export async function hostRun(request: RunRequest, host: Host): Promise<LoopResult | NotResumed> {
  const signals = catchSignals(host.tell);
  try {
    const run = await startRun(request);
    if (!run.started) return run;
    signals.attach(run);
    const [result] = await Promise.all([run.finished, host.onStart(run)]);
    return result;
  } finally {
    signals.release();
  }
}
