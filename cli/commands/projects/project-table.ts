import { oneLine } from "../../../schemas/text.ts";
import type { Colors } from "../../terminal/output.ts";
import { table } from "../../terminal/table.ts";

export function projectTable(
  root: string,
  heading: string[],
  rows: string[][],
  colors: Colors,
): string {
  return rows.length > 0
    ? table([heading.map((cell) => colors.dim(cell)), ...rows])
    : `There is no rauf project in ${oneLine(root)}. Give --root DIR, or run: rauf config set rootDirectory DIR`;
}
