import { RaufError } from "../../../schemas/error.ts";
import type { LoopEvent } from "../../../schemas/events.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type { review } from "../../verbs/running.ts";
import { runForeground } from "../../run/run-foreground.ts";

export default async (args: Args<typeof review>, out: Output) => {
  const { paths, items, agent, model, timeout, ndjson } = args;
  if (items?.length === 0) {
    throw new RaufError(
      "USAGE_ERROR",
      "--items names no item. Give ids, as in --items 001,002, or leave it out.",
    );
  }
  let failed = false;
  const onEvent = ({ type }: LoopEvent) => {
    if (type === "review_failed" || type === "review_completed") failed = type === "review_failed";
  };
  const flags = { agent, model, timeout };
  const code = await runForeground(
    { paths, verb: "review", flags, reviewItems: items, onEvent },
    out,
    { ndjson },
  );
  return failed ? 1 : code;
};
