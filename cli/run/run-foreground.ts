import type { LoopEvent } from "../../schemas/events.ts";
import { plain } from "../../schemas/text.ts";
import { preparePublishing } from "../../services/forge/after-run.ts";
import type { RunRequest } from "../../services/run/run-request.ts";
import { waitForStoppingRun } from "../../services/run/start/take-over.ts";
import { deriveStatus } from "../../services/report/derive-status.ts";
import { exitCodeOf } from "../../services/report/exit-code.ts";
import { publishedText, surroundings } from "../commands/pr/pr-text.ts";
import type { Output } from "../terminal/output.ts";
import { openRunView } from "../view/run-view.ts";
import { printSummary } from "../view/watch-run.ts";
import { hostRun } from "./host-run.ts";
import { reportNotResumed } from "./not-resumed.ts";

export interface Presentation {
  ndjson?: boolean;
  inspect?: boolean;
  /** Off for a run that is only the first part of something. */
  summary?: boolean;
}

/** Starts a run, shows it, says how it ended, and gives the exit code. */
export async function runForeground(
  request: RunRequest,
  out: Output,
  { ndjson = false, inspect, summary = true }: Presentation = {},
): Promise<number> {
  const { paths } = request;
  // Here Ctrl-C still ends the wait. Later it would be a cancel.
  await waitForStoppingRun(request, (text) => out.warn(text));
  const publish = await preparePublishing(request, surroundings(out));
  const view = ndjson || out.json || out.quiet ? undefined : await openRunView(paths, out);
  const tell = (text: string) => (view ? view.tell(text) : out.warn(text));
  const onEvent = (event: LoopEvent) => {
    if (ndjson) out.print(JSON.stringify(event));
    view?.show([event]);
    request.onEvent?.(event);
  };
  const onStart = (_run: unknown, url?: string) => {
    if (url) tell(`Inspector: ${url}`);
  };
  const result = await hostRun({ ...request, onEvent }, { inspect, tell, onStart }).finally(() =>
    view?.close(),
  );
  const status = deriveStatus(paths);
  const forProgram = ndjson || out.json;
  if (!forProgram && !("started" in result)) {
    if (view && summary) await printSummary(paths, out);
    else if (status.error) out.warn(`Error: ${plain(status.error)}`);
  }
  const published = await publish(result);
  if (published && !forProgram) out.say(publishedText(published));
  const pullRequests = published?.pullRequests;
  if ("started" in result) return reportNotResumed(paths, { ...result, pullRequests }, out, ndjson);

  if (ndjson) out.print(JSON.stringify({ ...result, pullRequests }));
  else if (out.json) out.report({ ...result, pullRequests }, () => "");
  return (
    exitCodeOf(status) ||
    Number(pullRequests?.some(({ outcome }) => outcome === "held_back") ?? false)
  );
}
