import { RaufError } from "../../schemas/error.ts";
import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";

export const reportCommand = defineCommand({
  name: "report",
  describe: "Show what was done and what it cost, what is left and why",
  target: "backlog",
  flags: { markdown: flag.toggle("Print Markdown for a pull request") },
  examples: { "rauf report --markdown": "Print the body of a pull request" },
  async handler({ paths, markdown }, out) {
    const { buildReport } = await import("../../services/report/report.ts");
    const { reportMarkdown } = await import("../../services/report/report-markdown.ts");
    const { reportText } = await import("../view/report-text.ts");
    if (markdown && out.json)
      throw new RaufError("USAGE_ERROR", "Give --json or --markdown, not both.");
    const facts = await buildReport(paths);
    out.show(facts, () =>
      markdown ? reportMarkdown(facts, paths.projectPath) : reportText(facts, out.colors),
    );
  },
});
