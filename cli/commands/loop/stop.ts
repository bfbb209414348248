import { RaufError } from "../../../schemas/error.ts";
import { commandFor } from "../../../services/store/paths.ts";
import { sendControl } from "../../../services/run/send-control.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type { stop } from "../../verbs/running.ts";

export default async ({ paths, now }: Args<typeof stop>, out: Output) => {
  const { live } = await sendControl(paths, { type: "CANCEL", now });
  if (!live) {
    throw new RaufError(
      "NOT_FOUND",
      "No loop is running on this backlog. See those that are: rauf status --all",
    );
  }
  out.report({ data: { stopped: true, projectPath: paths.projectPath } }, () =>
    now
      ? `The loop is stopping now, and parks unfinished edits. Continue it: ${commandFor(paths, "resume")}`
      : `The loop stops once its running items have finished. End them now: ${commandFor(paths, "loop stop", "--now")}`,
  );
  return 0;
};
