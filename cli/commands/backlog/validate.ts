import { oneLine, plural } from "../../../schemas/text.ts";
import { validateBacklogFile } from "../../../services/backlog/validate.ts";
import { table } from "../../frame/table.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";

export default function validate(args: Args<typeof verbs.validate>, out: Output): number {
  const { red, yellow } = out.colors;
  const result = validateBacklogFile(args.paths, { checkSpecs: args.specsDir !== undefined });
  const { valid, findings } = result;
  const render = () => {
    const errors = findings.filter(({ severity }) => severity === "error").length;
    const counts = `${plural(errors, "error")}, ${plural(findings.length - errors, "warning")}`;
    const verdict = `${args.paths.backlog} is ${valid ? "valid" : "not valid"}: ${counts}.`;
    const rows = findings.map(({ severity, code, message }) => [
      severity === "error" ? red(severity) : yellow(severity),
      code,
      oneLine(message),
    ]);
    return rows.length > 0 ? `${table(rows)}\n\n${verdict}` : verdict;
  };
  if (valid) out.report(result, render);
  else out.show(result, render);
  return valid ? 0 : 1;
}
