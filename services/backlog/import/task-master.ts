import * as z from "zod";
import { RaufError } from "../../../schemas/error.ts";
import type { ImportedTask, EntryList } from "./entry.ts";
import { entryOfStory, storySchema } from "./stories.ts";
import { paragraphs, withSubtasks } from "./wording.ts";

const subtaskSchema = storySchema.extend({
  details: z.string().nullish(),
  testStrategy: z.string().nullish(),
});
const taskSchema = subtaskSchema.extend({ subtasks: z.array(subtaskSchema).nullish() });

export const tagSchema = z.looseObject({ tasks: z.array(taskSchema) });
export const tagsSchema = z.record(z.string(), tagSchema);

/** What Task Master keeps for its own use. */
const BOOKKEEPING =
  /^(complexity|recommendedSubtasks|expansionPrompt|previousStatus|isSubtask|parent(Task)?(Id)?)$/;

/** Task Master's `tasks.json`. A file without tags is the tag "master", as in Task Master. */
export function readTaskMaster(tags: z.infer<typeof tagsSchema>, wanted?: string): EntryList {
  const names = Object.keys(tags);
  const filled = names.filter((name) => tags[name]?.tasks.length);
  const scope = wanted ?? (filled.length > 1 ? undefined : (filled[0] ?? names[0]));
  const tag = Object.entries(tags).find(([name]) => name === scope)?.[1];
  if (tag) return { scope, entries: tag.tasks.map(entryOfTask) };
  const problem = wanted ? `has no tag "${wanted}"` : "has tasks under several tags";
  throw new RaufError(
    "USAGE_ERROR",
    `The file ${problem}. Choose one with --tag: ${filled.join(", ")}`,
  );
}

function entryOfTask(
  { subtasks, ...task }: z.infer<typeof taskSchema>,
  index: number,
): ImportedTask {
  const entry = entryOfPart(task, index);
  const parts = (subtasks ?? []).map(entryOfPart).map((part) => {
    const criteria = part.acceptanceCriteria?.join("\n");
    return { ...part, description: paragraphs(part.description, criteria && `Test: ${criteria}`) };
  });
  const { description, acceptanceCriteria } = withSubtasks(entry.description ?? "", parts);
  // "4.2" is a subtask of task 4. In a subtask's list, a bare number is one beside it.
  const ofSubtasks = parts.flatMap(({ leftOut, dependsOn = [] }) =>
    leftOut ? [] : dependsOn.filter((id) => id.includes(".") && parseInt(id) < Number(task.id)),
  );
  const needs = [...(entry.dependsOn ?? []), ...ofSubtasks].map((id) => id.replace(/\.\d+$/, ""));
  return {
    ...entry,
    description,
    acceptanceCriteria: [...acceptanceCriteria, ...(entry.acceptanceCriteria ?? [])],
    dependsOn: needs.filter((id) => id !== entry.label),
  };
}

function entryOfPart(part: z.infer<typeof subtaskSchema>, index: number): ImportedTask {
  const { details, testStrategy, ...story } = part;
  const fields = Object.entries(story).filter(([key]) => !BOOKKEEPING.test(key));
  const entry = entryOfStory(Object.fromEntries(fields), index);
  return {
    ...entry,
    description: paragraphs(entry.description, details),
    acceptanceCriteria: [
      ...(entry.acceptanceCriteria ?? []),
      ...(testStrategy ? [testStrategy] : []),
    ],
  };
}
