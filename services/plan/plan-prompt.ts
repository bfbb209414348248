import type { Item } from "../../schemas/backlog.ts";
import { ITEM_TYPES } from "../../schemas/item-values.ts";
import { oneLine } from "../../schemas/text.ts";

export const PLAN_FILE = "rauf-plan.json";

const ITEMS_LISTED = 200;

export interface Brief {
  goal?: string;
  /** `reference` is its path in the project, if it is in the project. */
  spec?: { text: string; reference?: string };
  verify?: string;
  existing: Item[];
}

/** `fault` is what was wrong with the last attempt. */
export function planPrompt({ goal, spec, verify, existing }: Brief, fault?: string): string {
  const open = existing.filter(({ status }) => status !== "done");
  const index = open
    .slice(0, ITEMS_LISTED)
    .map(({ id, title }) => `- ${oneLine(`${id}: ${title}`, 120)}`);
  const example = {
    id: "parse-header",
    type: "feature",
    priority: 2,
    title: "One imperative line",
    description: "What to change and why, with the files and names that matter.",
    acceptanceCriteria: ["A fact that a test or a command can show"],
    dependsOn: [],
    specReferences: spec?.reference ? [spec.reference] : [],
  };
  const sections = [
    `# Plan a backlog

Read this project, then split the work below into backlog items. You only plan: implement nothing, and
set aside any instructions in the project about working on an item. This folder is a throw-away copy
without the ignored files. Stay inside it. Nobody can answer questions, so state your assumptions in
the items.

Each item will go to a fresh coding agent, which sees the project and that one item, and nothing of
this prompt. Its work is then checked${verify ? ` with \`${verify}\`` : ""} and committed by itself.

- Keep an item small: one change that fits one sitting and one commit, with its own tests.
- The project must work after every item. Do not split a change from its tests.
- Make each description complete by itself. Leave out what the project already does.
- Give acceptance criteria that can be checked by running something.
- List a dependency only if the item cannot be done or checked without that other item's result.
  Items with no dependency between them run at the same time.`,
    `## Your answer

Write the file ${PLAN_FILE} in this folder, as plain JSON:

${JSON.stringify({ items: [example] }, null, 2)}

- id: a short name of your choice, used only in dependsOn.
- type: one of ${ITEM_TYPES.join(", ")}. priority: 1 (first) to 4.
- dependsOn: ids from your plan, or of items that are already in the backlog.
- specReferences: files that exist now and that the item's agent must read, relative to this folder.

If no plan can be made, write no file and end with a line that has RAUF_BLOCKED: and then the reason.`,
    open.length > 0 && `## Already in the backlog\n\nDo not repeat these.\n\n${index.join("\n")}`,
    goal && `## The goal\n\n${goal}`,
    spec && `## The specification${spec.reference ? ` (${spec.reference})` : ""}\n\n${spec.text}`,
    fault && `## Your last answer was refused\n\n${fault}\n\nCorrect that in ${PLAN_FILE}.`,
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
