import type { LoopEvent } from "../../schemas/events.ts";
import { BacklogStore } from "../../services/backlog/store.ts";
import type { BacklogPaths } from "../../services/store/paths.ts";
import { followEvents, lastRecord, runnerOf } from "../../services/events/event-log.ts";
import { followLines } from "../../services/events/follow-lines.ts";
import { buildReport } from "../../services/report/report.ts";
import { visitRun } from "../../services/events/read-run.ts";
import type { Output } from "../terminal/output.ts";
import { isNarrated } from "./narration.ts";
import { summaryText } from "./report-text.ts";
import { openRunView } from "./run-view.ts";

/** Telemetry further back than this says nothing about the items that are in flight now. */
const RECENT_EVENTS = 2000;

/** Shows a run from its start until it ends, or until nobody reads. */
export async function watchRun(paths: BacklogPaths, out: Output, verbose = false): Promise<void> {
  const store = new BacklogStore(paths);
  const view = await openRunView(paths, out, verbose, store);
  const sinceSeq = verbose
    ? 0
    : Math.max(0, (lastRecord(paths.eventsLog)?.seq ?? 0) - RECENT_EVENTS);
  const earlier: LoopEvent[] = [];
  try {
    if (sinceSeq > 0) {
      visitRun(paths.eventsLog, (event) => {
        // Only a terminal has the panel, which follows each attempt.
        if (event.seq < sinceSeq && (out.terminal || isNarrated(event))) earlier.push(event);
      });
    }
    view.show(earlier);
    const options = { sinceSeq, signal: out.closed, writer: runnerOf(paths) };
    for await (const { events } of followEvents(paths.eventsLog, options)) {
      view.show(events);
      await out.flush();
    }
  } finally {
    view.close();
  }
  await printSummary(paths, out, store);
}

/** The same for a program: each line as it stands in the log, whether or not this version knows its type. */
export async function streamRun(paths: BacklogPaths, out: Output): Promise<void> {
  const options = { signal: out.closed, writer: runnerOf(paths) };
  for await (const { lines } of followLines(paths.eventsLog, options)) {
    if (lines.length > 0) out.print(lines.join("\n"));
    await out.flush();
  }
}

export async function printSummary(
  paths: BacklogPaths,
  out: Output,
  store?: BacklogStore,
): Promise<void> {
  if (out.closed.aborted || out.quiet) return;
  const report = await buildReport(paths, { lastRun: true, store });
  out.say(`\n${summaryText(report, out.colors)}`);
}
