import { setTimeout as delay } from "node:timers/promises";
import type { LoopEvent } from "../../schemas/events.ts";
import { plain } from "../../schemas/text.ts";
import { preparePublishing } from "../../services/forge/after-run.ts";
import { isIn, readSavedRun } from "../../services/run/journal/state-file.ts";
import { type BacklogPaths, commandFor } from "../../services/store/paths.ts";
import { inspectLock } from "../../services/store/run-lock.ts";
import type { RunRequest } from "../../services/run/run-request.ts";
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
  if (request.verb === "resume") await outwaitStop(paths, out);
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

/** A run that was stopped lets its items finish first, which can take as long as an attempt. */
async function outwaitStop(paths: BacklogPaths, out: Output): Promise<void> {
  const isFinishing = () => {
    const saved = inspectLock(paths).alive ? readSavedRun(paths) : undefined;
    return saved !== undefined && isIn(saved, "stopping.draining");
  };
  if (!isFinishing()) return;
  out.warn(
    `The loop is stopping, and is resumed once its running items have finished. End them now: ${commandFor(paths, "loop stop", "--now")}`,
  );
  while (isFinishing()) await delay(100);
}
