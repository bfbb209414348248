import type { ImportedTask } from "./entry.ts";

export type Subtask = Pick<ImportedTask, "title" | "description" | "leftOut">;

/** Each open subtask is a criterion, with its details in the description. The others are named. */
export function withSubtasks(description: string, subtasks: Subtask[]) {
  const open = subtasks.filter(({ leftOut }) => !leftOut);
  const others = subtasks.flatMap(({ title, leftOut }) =>
    leftOut ? `- ${title} (${leftOut.reason})` : [],
  );
  return {
    description: paragraphs(
      description,
      ...open.map((subtask) => subsection(subtask.title, subtask.description)),
      subsection("Not part of this item", others.join("\n")),
    ),
    acceptanceCriteria: open.map(({ title }) => title),
  };
}

/** The fields of a JSON record that have no counterpart in an item, as text for its description. */
export function otherFields(record: object, known: string[]): string {
  const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  const lines = Object.entries(record).flatMap(([key, value]: [string, unknown]) => {
    const values = [value ?? []].flat().map(asText).filter(Boolean);
    const isTime = /(_at|[a-z]At)$/.test(key);
    return known.includes(key) || isTime || values.length === 0
      ? []
      : `${key}: ${values.join(", ")}`;
  });
  return lines.join("\n");
}

export function subsection(heading: string, text: string | null | undefined): string {
  return text?.trim() ? `#### ${heading}\n\n${text.trim()}` : "";
}

export function paragraphs(...texts: (string | null | undefined | false)[]): string {
  return texts.flatMap((text) => (text && text.trim()) || []).join("\n\n");
}

export function unwrap(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
