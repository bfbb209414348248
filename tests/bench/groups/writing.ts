import { cpSync, existsSync, rmSync } from "node:fs";
import path from "node:path";
import { backlogSchema, type Item } from "../../../schemas/backlog.ts";
import { check } from "../support/check.ts";
import { figure, repeat } from "../support/figures.ts";
import type { Group } from "../support/group.ts";
import { BACKLOG } from "../support/rauf.ts";
import { ARCHIVED_MONTH, type WorkedProject, workedProjects } from "../support/worked-project.ts";

type HasWorked = (items: Item[], project: WorkedProject) => boolean;

const isUnblocked: HasWorked = (items) => items.at(-2)?.status === "pending";
const isSwept: HasWorked = (items) => items.length === 2;

/** For each command line, how to tell from the backlog that it has done its work. */
const COMMANDS: Record<string, HasWorked> = {
  "add . --title New": (items) => items.at(-1)?.title === "New",
  "import ../todo.md": (items) => items.at(-1)?.title === "New",
  "edit . WAITING --title New": (items) => items.at(-1)?.title === "New",
  "delete . WAITING --yes": (items, project) => items.length === project.items - 1,
  "answer . ASKING Postgres": (items) => items.at(-2)?.humanAnswer === "Postgres",
  unblock: isUnblocked,
  "restore --yes": (items) => items.at(-2)?.status !== "blocked",
  "sweep --yes": isSwept,
  "reset --yes": isSwept,
  "archive purge --yes": (_, { sandbox }) =>
    !existsSync(sandbox.path(`.rauf/archive/${ARCHIVED_MONTH}.json`)),
};

export const writing: Group = {
  title: "Verbs that write the backlog",
  async *measure({ runs = 3 }) {
    const { small, large } = await workedProjects();
    for (const [line, hasWorked] of Object.entries(COMMANDS)) {
      yield {
        Command: `\`rauf backlog ${line.replace(/WAITING|ASKING/, "ID")}\``,
        Small: figure(await repeat(runs, () => timeAndUndo(small, line, hasWorked))),
        Large: figure(await repeat(runs, () => timeAndUndo(large, line, hasWorked))),
      };
    }
  },
};

async function timeAndUndo(project: WorkedProject, line: string, hasWorked: HasWorked) {
  const { sandbox, waiting, asking } = project;
  const [folder, copy] = [sandbox.path(".rauf"), path.join(sandbox.scratch, "before")];
  if (!existsSync(copy)) cpSync(folder, copy, { recursive: true });
  sandbox.write("../todo.md", "- [ ] New\n");
  const words = line.replace("WAITING", waiting).replace("ASKING", asking).split(" ");
  const { ms } = await sandbox.rauf(["backlog", ...words]);
  const { items } = backlogSchema.parse(JSON.parse(sandbox.read(BACKLOG)));
  check(hasWorked(items, project), `rauf backlog ${line} did not do its work.`);
  rmSync(folder, { recursive: true });
  cpSync(copy, folder, { recursive: true });
  return ms;
}
