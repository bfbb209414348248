import type { Row } from "./group.ts";

/** Padded as the formatter would, so it reads well in a terminal too. */
export function markdownTable(rows: Row[]): string {
  const headings = [...new Set(rows.flatMap(Object.keys))];
  const columns = headings.map((heading) => {
    const cells = rows.map((row) => row[heading] ?? "");
    const width = Math.max(3, heading.length, ...cells.map((cell) => cell.length));
    return [heading, "-".repeat(width), ...cells].map((cell) => cell.padEnd(width));
  });
  const lineAt = (index: number) => `| ${columns.map((cells) => cells[index]).join(" | ")} |`;
  return Array.from({ length: rows.length + 2 }, (_, index) => lineAt(index)).join("\n");
}
