import { oneLine, plural } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { table } from "../../terminal/table.ts";

export const backlogValidateCommand = defineCommand({
  name: "backlog validate",
  describe: "Check the backlog: exit 0 if it is valid, 1 if not, 2 if it cannot be read",
  target: "backlog",
  flags: { specsDir: flag.word("DIR", "Also check that each of specReferences exists") },
  worksOnWindows: true,
  async handler(args, out) {
    const { validateBacklogFile } = await import("../../../services/backlog/validate.ts");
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
  },
});
