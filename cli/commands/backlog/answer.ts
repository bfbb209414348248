import { oneLine } from "../../../schemas/text.ts";
import { sendControl } from "../../../services/run/send-control.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";
import { nextStep } from "./next-step.ts";

export default async function answer(
  { paths, id, text }: Args<typeof verbs.answer>,
  out: Output,
): Promise<number> {
  await sendControl(paths, { type: "ANSWER", itemId: id, text });
  out.report(
    { answered: id, status: "pending" },
    () => `Answered ${oneLine(id)}.\n${nextStep(paths, "resume")}`,
  );
  return 0;
}
