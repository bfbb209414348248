import { type DetachedRequest, startDetached } from "../../services/run/start-detached.ts";
import { waitForStoppingRun } from "../../services/run/start/take-over.ts";
import { deriveStatus } from "../../services/report/derive-status.ts";
import { exitCodeOf } from "../../services/report/exit-code.ts";
import { commandFor } from "../../services/store/paths.ts";
import type { Output } from "../terminal/output.ts";
import { narrate } from "../view/narration.ts";
import { streamRun, watchRun } from "../view/watch-run.ts";
import { reportNotResumed } from "./not-resumed.ts";

/** Starts a run in the background. The exit code is 0, or with `follow` the run's own. */
export async function runDetached(
  request: DetachedRequest,
  out: Output,
  { ndjson, follow }: { ndjson: boolean; follow: boolean },
): Promise<number> {
  const { paths } = request;
  // Here the user hears of the wait, and Ctrl-C leaves no process behind.
  await waitForStoppingRun(request, (text) => out.warn(text));
  const reply = await startDetached(request);
  if (!reply.started) return reportNotResumed(paths, reply, out, ndjson);

  const { pid, inspectorUrl, events } = reply;
  const forProgram = ndjson || out.json;
  if (forProgram) {
    const data = { started: true, projectPath: paths.projectPath, pid, inspectorUrl };
    out.print(JSON.stringify({ data }));
  } else {
    const lines = [
      ...(follow ? [] : events.flatMap((event) => narrate(event, out.colors))),
      `The loop is running in the background (pid ${pid}).`,
      follow ? "Ctrl-C only stops watching it." : `Watch it: ${commandFor(paths, "follow")}`,
      `Stop it: ${commandFor(paths, "loop stop")}`,
    ];
    out.say(lines.join("\n"));
    if (inspectorUrl) out.print(`Inspector: ${inspectorUrl}`);
  }
  if (!follow) return 0;
  await (forProgram ? streamRun(paths, out) : watchRun(paths, out));
  return exitCodeOf(deriveStatus(paths));
}
