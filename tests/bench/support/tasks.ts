import type { Item } from "../../../schemas/backlog.ts";

/** An item as the benchmark knows it, before it is written in one runner's format. */
export interface Task {
  id: string;
  /** How long the agent sleeps. */
  ms: number;
  /** Ids of tasks that come earlier in the list. */
  needs: string[];
  priority: Item["priority"];
  estimate?: number;
  /** The length of its description. */
  bytes?: number;
}

const SENTENCE = "Read the option, check it against the schema, and report what is wrong with it. ";

export function idOf(number: number): string {
  return String(number).padStart(3, "0");
}

/** Independent and instant, unless `fields` says otherwise. */
export function tasksOf(length: number, fields?: (index: number) => Partial<Task>): Task[] {
  return Array.from({ length }, (_, index) => ({
    id: idOf(index + 1),
    ms: 0,
    needs: [],
    priority: 2,
    ...fields?.(index),
  }));
}

export function prose(bytes: number): string {
  return SENTENCE.repeat(Math.ceil(bytes / SENTENCE.length)).slice(0, bytes);
}

/** The agent looks for `work:ID`. One peer's prompt has either the title or the description. */
export function wordingOf({ id, bytes = 80 }: Task) {
  const title = `Do work:${id}`;
  return { title, description: `${title} ${prose(bytes)}`, acceptanceCriteria: ["It works"] };
}

export function itemOf(task: Task): Item {
  return {
    id: task.id,
    type: "feature",
    priority: task.priority,
    ...wordingOf(task),
    status: "pending",
    completedAt: null,
    dependsOn: task.needs,
    estimatedIterations: task.estimate,
  };
}

export function sleepFor(ms: number): string {
  return `sleep ${ms / 1000}`;
}
