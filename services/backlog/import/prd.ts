import * as z from "zod";
import { itemSchema } from "../../../schemas/backlog.ts";
import { ITEM_STATUSES, PRIORITIES } from "../../../schemas/item-values.ts";
import { groupBy } from "../../system/group-by.ts";
import { meantValue } from "../../system/near-miss.ts";
import { type Entry, typeAmong } from "./entry.ts";

const name = z.union([z.string(), z.number()]);
const names = z.array(name).nullish();
const text = z.string().nullish();
const lines = z.union([z.array(z.string()), z.string()]).nullish();

/** The fields that ralph runners give a story or task, under each name that they use. */
const storySchema = z.looseObject({
  ...itemSchema
    .pick({ estimatedIterations: true, specReferences: true, model: true, provider: true })
    .partial().shape,
  id: name.nullish(),
  title: text,
  name: text,
  description: text,
  notes: text,
  type: text,
  category: text,
  priority: name.nullish(),
  acceptanceCriteria: lines,
  acceptance_criteria: lines,
  steps: lines,
  dependsOn: names,
  depends_on: names,
  dependencies: names,
  parallel_group: z.number().nullish(),
  passes: z.boolean().nullish(),
  completed: z.boolean().nullish(),
  status: text,
});

export const storiesSchema = z.array(storySchema);

export const prdSchema = z.looseObject({
  userStories: storiesSchema.optional(),
  stories: storiesSchema.optional(),
  tasks: storiesSchema.optional(),
  features: storiesSchema.optional(),
  items: storiesSchema.optional(),
});

type Story = z.infer<typeof storySchema>;

export function storiesOf(prd: z.infer<typeof prdSchema>): Story[] | undefined {
  return prd.userStories ?? prd.stories ?? prd.tasks ?? prd.features ?? prd.items;
}

export function entriesFromStories(stories: Story[], source: string): Entry[] {
  const labelled = stories.map((story, index) => ({ story, label: String(story.id ?? index + 1) }));
  // Some runners number their stories 1 to N. That is an order, which the new ids then carry.
  const isOrder = stories.some(({ priority }) => Number(priority) > 4 || Number(priority) < 1);
  const rank = ({ priority }: Story) => Number(priority ?? Number.MAX_SAFE_INTEGER);
  if (isOrder) labelled.sort((first, second) => rank(first.story) - rank(second.story));
  const groupBefore = earlierGroups(labelled);

  return labelled.map(({ story, label }) => {
    const description = story.description ?? "";
    const criteria = story.acceptanceCriteria ?? story.acceptance_criteria ?? story.steps ?? [];
    const needs = story.dependsOn ?? story.depends_on ?? story.dependencies ?? [];
    const origin = story.id === undefined ? `From ${source}` : `From ${source}: ${label}`;
    return {
      label,
      title: story.title || story.name || (description.trim().split("\n")[0] ?? ""),
      type: typeAmong([story.type ?? "", story.category ?? ""]),
      priority: isOrder ? undefined : meantValue(String(story.priority), PRIORITIES),
      description,
      acceptanceCriteria: [criteria].flat().filter(Boolean),
      dependsOn: [...needs.map(String), ...(groupBefore.get(story.parallel_group) ?? [])],
      notes: story.notes ? `${origin}\n${story.notes}` : origin,
      estimatedIterations: story.estimatedIterations,
      specReferences: story.specReferences,
      model: story.model,
      provider: story.provider,
      finished:
        story.passes ?? story.completed ?? meantValue(story.status ?? "", ITEM_STATUSES) === "done",
    };
  });
}

/** The tasks of one `parallel_group` start when those of the group before it are done. */
function earlierGroups(labelled: { story: Story; label: string }[]) {
  const grouped = labelled.filter(({ story }) => story.parallel_group);
  const members = groupBy(grouped, ({ story }) => Number(story.parallel_group));
  const ordered = [...members].toSorted(([first], [second]) => first - second);
  return new Map<unknown, string[] | undefined>(
    ordered.map(([group], index) => [group, ordered[index - 1]?.[1].map(({ label }) => label)]),
  );
}
