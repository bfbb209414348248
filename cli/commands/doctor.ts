import { plain, plural } from "../../schemas/text.ts";
import { commandFor } from "../../services/store/paths.ts";
import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";
import { table } from "../terminal/table.ts";

export const doctorCommand = defineCommand({
  name: "doctor",
  describe: "Check that a run could start, and say how to fix what is in the way",
  target: "backlog",
  flags: {
    agent: flag.agent("Check for a run with this agent"),
    runVerify: flag.toggle("Also run the verify command"),
  },
  examples: { "rauf doctor . --run-verify": "Check everything before a night's run" },
  async handler(args, out) {
    const { diagnose } = await import("../../services/doctor/diagnose.ts");
    const { green, yellow, red } = out.colors;
    const paint = { ok: green, warning: yellow, problem: red };
    const checks = await diagnose(args.paths, {
      agent: args.agent,
      runVerify: args.runVerify ?? false,
    });
    const problems = checks.filter(({ status }) => status === "problem").length;
    const rows = checks.flatMap(({ subject, status, message }) =>
      plain(message)
        .split("\n")
        .map((line, index) =>
          index === 0 ? [paint[status](status), subject, line] : ["", "", line],
        ),
    );
    const start = commandFor(
      args.paths,
      "loop run",
      ...(args.agent ? ["--agent", args.agent] : []),
    );
    const verdict =
      problems > 0
        ? `${plural(problems, "problem")} to fix.`
        : checks.some(({ subject, status }) => subject === "backlog" && status === "ok")
          ? `Ready: ${start}`
          : "The set-up is sound, but no item can run.";
    out.show({ ok: problems === 0, checks }, () => `${table(rows)}\n\n${verdict}`);
    return problems === 0 ? 0 : 1;
  },
});
