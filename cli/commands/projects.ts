import { oneLine } from "../../schemas/text.ts";
import { defineCommand } from "../parser/command.ts";
import type { Colors } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";

export const projectsCommands = [
  defineCommand({
    name: "projects list",
    describe: "List the projects in rootDirectory, or in --root",
    async handler(args, out) {
      const { discoverProjects, projectsRoot } = await import("../../services/report/projects.ts");
      const root = projectsRoot(args.root);
      const projects = discoverProjects(root);
      const rows = projects.map(({ name, marker, path, error }) => [
        oneLine(name, 40),
        oneLine(marker?.profile?.stack ?? "-"),
        oneLine(path) + (error ? out.colors.red(` (${oneLine(error)})`) : ""),
      ]);
      out.show(projects, () => projectTable(root, ["Project", "Stack", "Path"], rows, out.colors));
    },
  }),

  defineCommand({
    name: "projects status",
    describe: "Show the state of each backlog of those projects",
    async handler(args, out) {
      const { projectFolders, projectsRoot, projectStatus } =
        await import("../../services/report/projects.ts");
      const { backlogText } = await import("../view/status-text.ts");
      const { stateLabel } = await import("../view/tones.ts");
      const root = projectsRoot(args.root);
      const projects = await Promise.all(projectFolders(root).map(projectStatus));
      const rows = projects.flatMap(({ id, backlogs }) =>
        backlogs.length === 0
          ? [[oneLine(id), "-", "-", "no backlog"]]
          : backlogs.map(({ backlog, status }) => [
              oneLine(id),
              oneLine(backlog),
              stateLabel(out.colors, status.loopState),
              backlogText(status.backlogSummary),
            ]),
      );
      out.show(projects, () =>
        projectTable(root, ["Project", "Backlog", "State", "Items"], rows, out.colors),
      );
    },
  }),
];

function projectTable(root: string, heading: string[], rows: string[][], colors: Colors): string {
  return rows.length > 0
    ? table([heading.map((cell) => colors.dim(cell)), ...rows])
    : `There is no rauf project in ${oneLine(root)}. Give --root DIR, or run: rauf config set rootDirectory DIR`;
}
