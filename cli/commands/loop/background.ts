import { text } from "node:stream/consumers";
import { messageOf, RaufError } from "../../../schemas/error.ts";
import type { LoopEvent } from "../../../schemas/events.ts";
import type { RunHandle } from "../../../services/run/run-request.ts";
import type { DetachedReply } from "../../../services/run/start-detached.ts";
import { defineCommand } from "../../parser/command.ts";

/** The other end of `startDetached`. A refusal is thrown, and so reaches it as this verb's JSON error. */
export const loopBackgroundCommand = defineCommand({
  name: "loop background",
  describe: "The process behind --detached",
  target: "backlog",
  hidden: true,
  async handler({ paths }, out) {
    const { detachedRequestSchema } = await import("../../../services/run/start-detached.ts");
    const { appendLogLine } = await import("../../../services/store/text-log.ts");
    const { preparePublishing } = await import("../../../services/forge/after-run.ts");
    const { publishedText } = await import("../pr/pr-text.ts");
    const { hostRun } = await import("../../run/host-run.ts");
    const { inspect, ...request } = detachedRequestSchema.parse(
      JSON.parse(await text(process.stdin)),
    );
    const events: LoopEvent[] = [];
    let inspectorUrl: string | undefined;
    let replied = false;
    function reply(
      value: DetachedReply = { started: true, pid: process.pid, events, inspectorUrl },
    ) {
      replied = true;
      out.print(JSON.stringify(value));
    }

    function onStart(run: RunHandle, url?: string): void {
      inspectorUrl = url;
      // The reply cannot be written if the command was interrupted. Nobody then knows of this run.
      out.closed.addEventListener("abort", () => run.cancel(true));
    }

    /** Recovery and making the branch can still fail, so the run has started only after them. */
    function onEvent(event: LoopEvent): void {
      if (replied) return;
      events.push(event);
      const { type } = event;
      if (
        type === "state_changed" &&
        event.from.startsWith("starting") &&
        event.to.startsWith("running")
      )
        reply();
    }

    try {
      const notify = (message: string) => appendLogLine(paths, message);
      const publish = await preparePublishing({ ...request, paths }, { notify });
      const result = await hostRun({ ...request, paths, onEvent }, { inspect, onStart, tell() {} });
      const failure = events.find((event) => event.type === "loop_error");
      if (failure) throw new RaufError("SETUP_FAILED", failure.error);
      if (!replied) reply("started" in result ? result : undefined);
      const published = await publish(result);
      if (published) notify(publishedText(published));
      return 0;
    } catch (error) {
      if (replied) appendLogLine(paths, `Loop error: ${messageOf(error)}`);
      throw error;
    }
  },
});
