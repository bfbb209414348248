import {
  CANCELLED,
  type ImportedTask,
  type EntryList,
  FINISHED,
  inStages,
  type LeftOut,
} from "./entry.ts";
import { boxesIn, type Bullet, hasBox, isTicked, type Section, textOf } from "./markdown.ts";
import { type TaskBullet, tasksOf } from "./outline.ts";
import { createLabeller, parseTitle } from "./task-title.ts";
import { paragraphs, type Subtask, withSubtasks } from "./wording.ts";

const PHASE = /^\W*(?:phase|stage|step|milestone|sprint|wave) +\w{1,3}\b/i;
const DEPENDENCY_PHRASE = /\b(?:depends(?: on)?|blocked by)[:*_ ]+((?:T?\d[\d.]*(?:[, ]|and)*)+)/gi;

/** A to-do list, or the `tasks.md` of spec-kit, Kiro or OpenSpec. */
export function readChecklist(sections: Section[]): EntryList {
  const isChecklist = sections.some(({ blocks }) => boxesIn(blocks).length > 0);
  const tasks = sections.flatMap((section) => tasksOf(section, isChecklist));
  const numbered = tasks.filter(({ title }) => parseTitle(title).number);
  const isNumbered = numbered.length > Math.min(2, tasks.length / 2);
  const isPlan = isNumbered || tasks.filter(hasTurn).length > tasks.length / 2;
  const withTasks = new Set((isNumbered ? numbered : tasks).map(({ section }) => section));
  const labelOf = createLabeller();
  const labelOfNumber = new Map<string, string>();

  const steps = tasks.flatMap(withLeftOvers).map((task) => {
    const { number, title, type, isParallel, isOptional } = parseTitle(task.title);
    const { heading } = task.section;
    const label = labelOf(isNumbered ? title : `${heading}\n${title}`);
    const named = [...`${task.title}\n${task.details}`.matchAll(DEPENDENCY_PHRASE)].flatMap(
      ([, list = ""]) => list.match(/T?\d+(?:\.\d+)*/g) ?? [],
    );
    const entry: ImportedTask = {
      label,
      title: isNumbered || !number ? title : task.title,
      type,
      ...withSubtasks(task.details, task.boxes.map(subtaskOf)),
      place: [heading, isNumbered && number].filter(Boolean).join(": "),
      notes: paragraphs(isOptional && "The plan marks this task as optional.", contextOf(task)),
      dependsOn: named.flatMap((other) => labelOfNumber.get(other) ?? []),
      leftOut:
        stateOf(task) ??
        (isChecklist && !hasBox(task) ? { reason: "a bullet with no box" } : undefined) ??
        (withTasks.has(task.section) ? undefined : { reason: "not among the numbered tasks" }),
      formerItems: [task, ...task.boxes].map((box) => ({ place: heading, title: box.title })),
    };
    if (number) labelOfNumber.set(number, label);
    return { entry, group: isParallel && task.section };
  });

  // Neighbours that are marked as parallel, under one heading, are one stage.
  const stages: ImportedTask[][] = [];
  for (const [index, { entry, group }] of steps.entries()) {
    if (group && group === steps[index - 1]?.group) stages.at(-1)?.push(entry);
    else stages.push([entry]);
  }
  const used = new Set(tasks.flatMap(({ section }) => [section, ...section.parents.slice(2)]));
  return {
    entries: isPlan ? inStages(stages) : stages.flat(),
    otherSections: sections
      .filter((section) => !used.has(section) && textOf(section.blocks))
      .map(({ heading }) => heading),
  };
}

function hasTurn({ isOrdered, section }: TaskBullet): boolean {
  return isOrdered || [section, ...section.parents].some(({ heading }) => PHASE.test(heading));
}

/** The open subtasks of a ticked task are tasks of their own. */
function withLeftOvers(task: TaskBullet): TaskBullet[] {
  if (!task.title || !isTicked(task)) return task.title ? [task] : [];
  const context = paragraphs(task.context, `It is part of: ${task.title}`);
  const leftOvers = task.boxes.flatMap((box) => withLeftOvers({ ...task, ...box, context }));
  return [task, ...leftOvers.filter((box) => !isTicked(box))];
}

function subtaskOf(box: Bullet): Subtask {
  const { description, acceptanceCriteria } = withSubtasks(box.details, box.boxes.map(subtaskOf));
  const steps = acceptanceCriteria.map((step) => `- ${step}`).join("\n");
  const { isOptional } = parseTitle(box.title);
  return {
    title: box.title.replace(/^\\?\*\s+/, "") + (isOptional ? " (optional)" : ""),
    description: paragraphs(steps, description),
    leftOut: steps ? undefined : stateOf(box),
  };
}

function stateOf(bullet: Bullet): LeftOut | undefined {
  if (isTicked(bullet)) return FINISHED;
  return /^(?:\S+ )?~~[^~]+~~(?:$|\s*[(—–-])/.test(bullet.title) ? CANCELLED : undefined;
}

/** The text under the headings above it, such as a phase's goal. The file's title is not one. */
function contextOf({ section, context }: TaskBullet): string {
  const above = section.parents.slice(2).map(({ heading, blocks }) => {
    const text = textOf(blocks.filter((block) => boxesIn([block]).length === 0));
    return paragraphs(heading, text);
  });
  return paragraphs(...above, context);
}
