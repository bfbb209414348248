import { oneLine } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";
import { projectTable } from "./project-table.ts";

export const projectsListCommand = defineCommand({
  name: "projects list",
  describe: "List the projects in rootDirectory, or in --root",
  async handler(args, out) {
    const { discoverProjects, projectsRoot } = await import("../../../services/report/projects.ts");
    const root = projectsRoot(args.root);
    const projects = discoverProjects(root);
    const rows = projects.map(({ name, marker, path, error }) => [
      oneLine(name, 40),
      oneLine(marker?.profile?.stack ?? "-"),
      oneLine(path) + (error ? out.colors.red(` (${oneLine(error)})`) : ""),
    ]);
    out.show(projects, () => projectTable(root, ["Project", "Stack", "Path"], rows, out.colors));
    return 0;
  },
});
