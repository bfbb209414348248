import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

export const loopWaitCommand = defineCommand({
  name: "loop wait",
  describe: "Wait for the next notable event. Exits 0 with one, 10 on a timeout, 11 at the end",
  target: "backlog",
  flags: {
    sinceSeq: flag.integer("N", "The last call's nextSeq (default: the end of the log)", {
      min: 0,
    }),
    runId: flag.word("ID", "The last call's runId. Another run is replayed from its start"),
    timeout: flag.custom(
      "TIME",
      "How long to wait, in ms, s, m or h (default: 240s)",
      "a time such as 500ms, 30s, 4m or 1h",
      parseDuration,
    ),
  },
  async handler(args, out) {
    const { waitForEvent } = await import("../../../services/report/wait-for-event.ts");
    const { paths, sinceSeq, runId, timeout = 240_000 } = args;
    const result = await waitForEvent(paths, { sinceSeq, runId, timeoutMs: timeout });
    out.show(result, () => result.card);
    if (result.terminal) return 11;
    return result.timedOut ? 10 : 0;
  },
});

function parseDuration(text: string): number | undefined {
  const [, amount, unit = "s"] = /^(\d*\.?\d+)(ms|s|m|h)?$/.exec(text) ?? [];
  return amount === undefined ? undefined : Number(amount) * (UNIT_MS[unit] ?? 1);
}
