import { text } from "node:stream/consumers";
import { messageOf } from "../../../schemas/error.ts";
import type { LoopEvent } from "../../../schemas/events.ts";
import { type DetachedReply, detachedRequestSchema } from "../../../services/run/start-detached.ts";
import { appendLogLine } from "../../../services/state/text-log.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type { background } from "../../verbs/running.ts";
import { hostRun } from "../../run/host-run.ts";

/** The other end of `startDetached`. A refusal is thrown, and so reaches it as this verb's JSON error. */
export default async ({ paths }: Args<typeof background>, out: Output) => {
  const { inspect, ...request } = detachedRequestSchema.parse(
    JSON.parse(await text(process.stdin)),
  );
  const events: LoopEvent[] = [];
  let replied = false;
  const reply = (value: DetachedReply) => {
    replied = true;
    out.print(JSON.stringify(value));
    return out.flush();
  };
  const onEvent = (event: LoopEvent) => {
    if (!replied) events.push(event);
  };
  try {
    const result = await hostRun(
      { ...request, paths, onEvent },
      {
        inspect,
        tell() {},
        async onStart(run, inspectorUrl) {
          await reply({ started: true, pid: process.pid, events, inspectorUrl });
          // The command was interrupted while it waited, so nobody knows of this run.
          if (out.closed.aborted) run.cancel(true);
        },
      },
    );
    if ("started" in result) await reply(result);
    return 0;
  } catch (error) {
    if (replied) appendLogLine(paths, `Loop error: ${messageOf(error)}`);
    throw error;
  }
};
