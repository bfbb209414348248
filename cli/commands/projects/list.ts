import { oneLine } from "../../../schemas/text.ts";
import { discoverProjects, projectsRoot } from "../../../services/report/projects.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type { projectsList } from "../../verbs/watching.ts";
import { projectTable } from "./project-table.ts";

export default (args: Args<typeof projectsList>, out: Output) => {
  const root = projectsRoot(args.root);
  const projects = discoverProjects(root);
  const rows = projects.map(({ name, marker, path, error }) => [
    oneLine(name, 40),
    oneLine(marker?.profile?.stack ?? "-"),
    oneLine(path) + (error ? out.colors.red(` (${oneLine(error)})`) : ""),
  ]);
  out.show(projects, () => projectTable(root, ["Project", "Stack", "Path"], rows, out.colors));
  return 0;
};
