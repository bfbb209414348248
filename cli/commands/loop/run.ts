import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type { run } from "../../verbs/running.ts";
import { runCommand } from "../../run/run-command.ts";

export default (args: Args<typeof run>, out: Output) => runCommand({ verb: "run" }, args, out);
