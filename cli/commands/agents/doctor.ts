import { plain, plural } from "../../../schemas/text.ts";
import { diagnose } from "../../../services/doctor/diagnose.ts";
import { commandFor } from "../../../services/store/paths.ts";
import type { Output } from "../../frame/output.ts";
import { table } from "../../frame/table.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/agents.ts";

export default async function doctor(
  args: Args<typeof verbs.doctor>,
  out: Output,
): Promise<number> {
  const { green, yellow, red } = out.colors;
  const paint = { ok: green, warning: yellow, problem: red };
  const checks = await diagnose(args.paths, args);
  const problems = checks.filter(({ status }) => status === "problem").length;
  const rows = checks.flatMap(({ subject, status, message }) =>
    plain(message)
      .split("\n")
      .map((line, index) =>
        index === 0 ? [paint[status](status), subject, line] : ["", "", line],
      ),
  );
  const start = commandFor(args.paths, "loop run", ...(args.agent ? ["--agent", args.agent] : []));
  const verdict = problems === 0 ? `Ready: ${start}` : `${plural(problems, "problem")} to fix.`;
  out.show({ ok: problems === 0, checks }, () => `${table(rows)}\n\n${verdict}`);
  return problems === 0 ? 0 : 1;
}
