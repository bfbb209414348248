import { plain } from "../../schemas/text.ts";

/** Rows of one-line cells, which may be coloured, in aligned columns. Put free text last. */
export function table(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, plain(cell).length);
    }
  }
  const pad = (cell: string, column: number) =>
    cell + " ".repeat((widths[column] ?? 0) - plain(cell).length);
  const line = (row: string[]) => [...row.slice(0, -1).map(pad), row.at(-1)].join("  ").trimEnd();
  return rows.map(line).join("\n");
}
