import * as z from "zod";
import { itemSchema } from "../../../schemas/backlog.ts";
import { groupBy } from "../../system/group-by.ts";
import type { ImportedTask, EntryList } from "./entry.ts";
import { FINISHED, inStages, leftOutFor, priorityAmong, typeAmong } from "./entry.ts";
import { otherFields, paragraphs } from "./wording.ts";

const name = z.union([z.string(), z.number()]);
const names = z.array(name).nullish();
const text = z.string().nullish();
const lines = z.union([z.array(z.string()), z.string()]).nullish();

/** The fields that ralph runners give a story or task, under each name that they use. */
export const storySchema = z.looseObject({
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

export type Story = z.infer<typeof storySchema>;

/** A `prd.json`, or `undefined` if it holds no list of stories. */
export function readStories(prd: z.infer<typeof prdSchema>): EntryList | undefined {
  const stories = prd.userStories ?? prd.stories ?? prd.tasks ?? prd.features ?? prd.items;
  if (!stories) return undefined;
  const ranks = stories.map(({ priority }) => Number(priority ?? NaN));
  const isRanked = ranks.some((rank) => rank > 4 || rank < 1);
  // ralph takes one story at a time by priority, so a story may rely on all those before it.
  const isChain =
    (isRanked || stories === (prd.userStories ?? prd.stories)) &&
    !stories.some((story) => needsOf(story) ?? story.parallel_group);
  const isOrder = isRanked || (isChain && ranks.some(Number.isFinite));

  const read = stories.map((story, index) => {
    const entry = entryOfStory(story, index);
    const rank = isOrder ? Number(story.priority ?? Number.MAX_SAFE_INTEGER) : 0;
    const notes = paragraphs(entry.notes, typeof prd.description === "string" && prd.description);
    return {
      entry: { ...entry, notes, priority: isOrder ? undefined : entry.priority },
      rank,
      group: story.parallel_group || 0,
    };
  });
  read.sort((first, second) => first.rank - second.rank || first.group - second.group);
  const groups = groupBy(read, ({ entry, group }) => (isChain ? entry : group));
  const ungrouped = groups.get(0)?.map(({ entry }) => entry) ?? [];
  groups.delete(0);
  const stages = [...groups.values()].map((members) => members.map(({ entry }) => entry));
  return {
    entries: [...ungrouped, ...inStages(stages)],
    // Each feature gets a new prd.json in the same place, whose ids start again.
    scope: typeof prd.branchName === "string" ? prd.branchName : undefined,
  };
}

export function entryOfStory(story: Story, index: number): ImportedTask {
  const description = story.description ?? "";
  const title = story.title || story.name || (description.trim().split("\n")[0] ?? "");
  const criteria = [story.acceptanceCriteria, story.acceptance_criteria, story.steps];
  const dependsOn = needsOf(story)?.map(String);
  return {
    label: String(story.id ?? index + 1),
    place: story.id?.toString(),
    title,
    type: typeAmong([story.type ?? "", story.category ?? ""]),
    priority: priorityAmong([String(story.priority)]),
    description: paragraphs(description, otherFields(story, Object.keys(storySchema.shape))),
    acceptanceCriteria: criteria.flat().flatMap((criterion) => criterion || []),
    dependsOn,
    notes: story.notes ?? undefined,
    estimatedIterations: story.estimatedIterations,
    specReferences: story.specReferences,
    model: story.model,
    provider: story.provider,
    leftOut: leftOutOf(story, dependsOn),
  };
}

/** Where a story has both, `passes` is the one that its runner goes by. */
function leftOutOf({ passes, completed, status }: Story, dependsOn?: string[]) {
  const byStatus = leftOutFor(status ?? "", dependsOn);
  const isFinished = passes ?? completed ?? byStatus === FINISHED;
  if (isFinished) return FINISHED;
  return byStatus === FINISHED ? undefined : byStatus;
}

function needsOf(story: Story) {
  return story.dependsOn ?? story.depends_on ?? story.dependencies;
}
