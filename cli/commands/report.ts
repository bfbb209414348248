import { RaufError } from "../../schemas/error.ts";
import { buildReport } from "../../services/report/report.ts";
import type { Output } from "../frame/output.ts";
import type { Args } from "../frame/verb.ts";
import type { report } from "../verbs/watching.ts";
import { reportMarkdown } from "../view/report-markdown.ts";
import { reportText } from "../view/report-text.ts";

export default async ({ paths, markdown }: Args<typeof report>, out: Output) => {
  if (markdown && out.json)
    throw new RaufError("USAGE_ERROR", "Give --json or --markdown, not both.");
  const facts = await buildReport(paths);
  out.show(facts, () =>
    markdown ? reportMarkdown(facts, paths.projectPath) : reportText(facts, out.colors),
  );
  return 0;
};
