import { groupBy } from "../../system/group-by.ts";
import { type ImportedTask, type EntryList, FINISHED, inStages, leftOutFor } from "./entry.ts";
import { BOX, boxesIn, bulletsOf, hasBox, isTicked, type Section, textOf } from "./markdown.ts";
import { createLabeller, parseTitle, withoutBold } from "./task-title.ts";
import { paragraphs } from "./wording.ts";

const NAMED = /^[^\p{L}\d]*(?:(?:task|step|story|ticket) +#?|(?:T|US|TASK)-?)\d[\w.]*[\s:)—–-]*/iu;
const NUMBERED = /^\d+(?:[.)]|(?:\.\d+)+\.?)\s+/;
const DONE = /^✅|^~~|(?:✅|~~|[([](?:done|completed?)[)\]]|[✅—–-] (?:done|completed?))$/iu;
const STATUS = /^[-*\s]*status[*:\s]*:[^\p{L}\n]*(\p{L}+)/imu;

/** A plan whose tasks are headings, such as "Task 2: Add the form", or `undefined` for any other. */
export function readHeadingPlan(sections: Section[]): EntryList | undefined {
  const boxes = sections.flatMap(({ blocks }) => boxesIn(blocks));
  if (boxes.some(({ title }) => parseTitle(title).number?.startsWith("T"))) return undefined;
  const isNamed = ({ heading }: Section) => NAMED.test(heading) || BOX.test(heading);
  // Numbered headings above checkboxes only group them.
  const isTask = sections.some(isNamed)
    ? isNamed
    : ({ heading }: Section) => boxes.length === 0 && NUMBERED.test(heading);
  const byTask = groupBy(sections, (section) => [...section.parents, section].find(isTask));
  const tasks = sections.filter((section) => byTask.has(section));
  const outside = byTask.get(undefined) ?? [];
  const strays = outside.flatMap(({ blocks }) => boxesIn(blocks));
  if (tasks.length === 0 || (tasks.length === 1 && strays.length > boxes.length / 2))
    return undefined;

  const labelOf = createLabeller();
  const entries = tasks.map((task) => {
    const entry = entryOf(task, byTask.get(task)?.slice(1) ?? []);
    return { ...entry, label: labelOf(entry.title) };
  });
  const leftOut = strays
    .filter((box) => !isTicked(box))
    .map(({ title }) => ({
      title,
      label: labelOf(title),
      leftOut: { reason: "outside the tasks" },
    }));
  return {
    entries: [...inStages(entries.map((entry) => [entry])), ...leftOut],
    otherSections: outside.filter(({ blocks }) => textOf(blocks)).map(({ heading }) => heading),
  };
}

function entryOf(task: Section, parts: Section[]): Omit<ImportedTask, "label"> {
  const all = [task, ...parts];
  const boxes = all.flatMap(({ blocks }) => boxesIn(blocks));
  const open = boxes.filter((box) => !isTicked(box));
  const description = paragraphs(
    parts.length > 0 ? textOf(task.blocks) : withoutFinalBoxes(task),
    ...parts.map(({ heading, blocks }) => `#### ${heading}\n\n${textOf(blocks)}`),
  );
  const isMarked = DONE.test(task.heading) || isTicked({ mark: BOX.exec(task.heading)?.[1] });
  const done = open.length > 0 ? { reason: "marked as done, but has open boxes" } : FINISHED;
  const isDone = isMarked || (boxes.length > 0 && open.length === 0);
  const name = withoutBold(task.heading.replace(BOX, ""));
  const { title, type } = parseTitle(name.replace(NAMED, "").replace(NUMBERED, "") || name);
  return {
    title,
    type,
    description,
    acceptanceCriteria: open.map((box) => withoutBold(box.title)),
    place: task.heading,
    leftOut: isDone ? done : leftOutFor(STATUS.exec(description)?.[1] ?? ""),
    formerItems: all.flatMap(({ heading, blocks }) =>
      [...blocks.flatMap(bulletsOf), ...boxesIn(blocks)].map((bullet) => ({
        place: heading,
        title: bullet.title,
      })),
    ),
  };
}

/** Bare open boxes at the end are the criteria, and need not be said twice. */
function withoutFinalBoxes({ blocks }: Section): string {
  const last = blocks.findLast(({ type }) => type !== "space" && type !== "hr");
  const isBare = (last ? bulletsOf(last) : []).map(
    (box) => hasBox(box) && !isTicked(box) && !box.details && box.boxes.length === 0,
  );
  const isCriteria = isBare.length > 0 && isBare.every(Boolean);
  return textOf(blocks.filter((block) => !isCriteria || block !== last));
}
