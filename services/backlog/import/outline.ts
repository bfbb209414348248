import { boxesIn, type Bullet, bulletsOf, hasBox, type Section, textOf } from "./markdown.ts";
import { parseTitle } from "./task-title.ts";
import { paragraphs } from "./wording.ts";

/** A bullet that stands for a task, with the text that introduces it. */
export interface TaskBullet extends Bullet {
  section: Section;
  context: string;
}

/** A line such as "**Backend**" or "Still to do:". */
const LEAD_IN = /^(?:.*:\**|\*\*[^*]+\*\*)$/;

/** The tasks of one section: its outermost boxes, or its bullets in a file that has no box. */
export function tasksOf(section: Section, isChecklist: boolean): TaskBullet[] {
  const tasks: TaskBullet[] = [];
  let [introduction, leadIn] = ["", ""];
  const blocks = section.blocks.filter(({ type }) => type !== "space");
  for (const [index, block] of blocks.entries()) {
    const bullets = bulletsOf(block);
    const previous = tasks.at(-1);
    const text = textOf([block]);
    if (bullets.some((bullet) => !isChecklist || hasBox(bullet) || bullet.boxes.length > 0)) {
      for (const bullet of bullets) {
        const isGroup = !hasBox(bullet) && bullet.boxes.length > 0;
        const group = isGroup && paragraphs(bullet.title, bullet.details);
        const context = paragraphs(introduction, leadIn, group);
        for (const task of isGroup ? bullet.boxes : [bullet]) {
          add(tasks, { ...task, section, context });
        }
      }
    } else if (LEAD_IN.test(text) && boxesIn(blocks.slice(index + 1, index + 2)).length > 0)
      leadIn = text;
    else if (previous) previous.details = paragraphs(previous.details, text);
    else introduction = paragraphs(introduction, text);
  }
  return tasks;
}

/** Kiro often writes task 2.1 beside task 2, not below it. */
function add(tasks: TaskBullet[], task: TaskBullet): void {
  const previous = tasks.at(-1);
  const parent = previous && parseTitle(previous.title).number;
  if (parent && parseTitle(task.title).number?.startsWith(`${parent}.`)) previous.boxes.push(task);
  else tasks.push(task);
}
