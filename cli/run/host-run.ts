import v8 from "node:v8";
import type { LoopResult } from "../../schemas/state.ts";
import type { NotResumed, RunHandle, RunRequest } from "../../services/run/run-request.ts";
import { startRun } from "../../services/run/start-run.ts";
import { catchSignals } from "./signals.ts";

/** Where memory is plentiful, V8 lets garbage grow to several times what is in use. */
const SMALL_HEAP = "--heap-growing-percent=30 --semi-space-growth-factor=1";

interface HostOptions {
  /** Whether to serve the inspector. */
  inspect?: boolean;
  tell: (text: string) => void;
  onStart: (run: RunHandle, inspectorUrl?: string) => void;
}

/** Has a run in this process, from its start to its rest, with the process's signals as its cancels. */
export async function hostRun(
  request: RunRequest,
  host: HostOptions,
): Promise<LoopResult | NotResumed> {
  if (!process.versions.bun) v8.setFlagsFromString(SMALL_HEAP);
  const inspector = host.inspect
    ? await (await import("../../services/server/serve-inspector.ts")).serveInspector(request.paths)
    : undefined;
  const signals = catchSignals(host.tell);
  try {
    const run = await startRun({ ...request, inspect: inspector?.inspect });
    if (!run.started) return run;
    signals.attach(run);
    host.onStart(run, inspector?.url);
    return await run.finished;
  } finally {
    signals.release();
    await inspector?.close();
  }
}
