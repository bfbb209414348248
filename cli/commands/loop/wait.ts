import { waitForEvent } from "../../../services/report/wait-for-event.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type { wait } from "../../verbs/watching.ts";

export default async (args: Args<typeof wait>, out: Output) => {
  const { paths, sinceSeq, runId, timeout = 240_000 } = args;
  const result = await waitForEvent(paths, { sinceSeq, runId, timeoutMs: timeout });
  out.show(result, () => result.card);
  if (result.terminal) return 11;
  return result.timedOut ? 10 : 0;
};
