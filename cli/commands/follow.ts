import { deriveStatus } from "../../services/report/derive-status.ts";
import { firstRecord } from "../../services/events/event-log.ts";
import type { Output } from "../frame/output.ts";
import type { Args } from "../frame/verb.ts";
import type { follow } from "../verbs/watching.ts";
import { statusText } from "../view/status-text.ts";
import { streamRun, watchRun } from "../view/watch-run.ts";

export default async ({ paths, verbose }: Args<typeof follow>, out: Output) => {
  const status = firstRecord(paths.eventsLog) ? undefined : deriveStatus(paths);
  if (status && !status.lock.alive) {
    if (!out.json)
      out.print(`There is no run to follow.\n${statusText(paths, status, out.colors)}`);
  } else {
    await (out.json ? streamRun(paths, out) : watchRun(paths, out, verbose));
  }
  return 0;
};
