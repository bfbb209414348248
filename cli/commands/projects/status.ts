import { oneLine } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";
import { projectTable } from "./project-table.ts";

export const projectsStatusCommand = defineCommand({
  name: "projects status",
  describe: "Show the state of each backlog of those projects",
  async handler(args, out) {
    const { discoverProjects, projectsRoot, projectStatus } =
      await import("../../../services/report/projects.ts");
    const { backlogText } = await import("../../view/status-text.ts");
    const { stateLabel } = await import("../../view/tones.ts");
    const root = projectsRoot(args.root);
    const projects = discoverProjects(root).map(projectStatus);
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
    return 0;
  },
});
