import type { Output } from "../frame/output.ts";
import type { Args } from "../frame/verb.ts";
import type { resume } from "../verbs/running.ts";
import { runCommand } from "../run/run-command.ts";

export default (args: Args<typeof resume>, out: Output) => {
  const answers = args.answer.map(([itemId, text]) => ({ itemId, text }));
  return runCommand({ verb: "resume", answers }, args, out);
};
