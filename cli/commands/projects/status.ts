import { oneLine } from "../../../schemas/text.ts";
import {
  discoverProjects,
  projectsRoot,
  projectStatus,
} from "../../../services/report/projects.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type { projectsStatus } from "../../verbs/watching.ts";
import { backlogText } from "../../view/status-text.ts";
import { stateLabel } from "../../view/tones.ts";
import { projectTable } from "./project-table.ts";

export default (args: Args<typeof projectsStatus>, out: Output) => {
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
};
