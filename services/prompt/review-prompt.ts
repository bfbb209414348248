import type { Item } from "../../schemas/backlog.ts";
import { fenced } from "../../schemas/text.ts";
import { describeItem } from "./item-prompt.ts";
import { assemble, firstBytes, section } from "./prompt-text.ts";

const CAPS = { items: 32_000, diff: 32_000 };

export interface ReviewFacts {
  instructions: string;
  items: Item[];
  backlogFile: string;
  /** As `git diff` takes it. */
  range: string;
  diff: string;
}

export function reviewPrompt({ instructions, items, backlogFile, range, diff }: ReviewFacts) {
  return assemble(
    instructions,
    section(
      "The items to review",
      `In full in ${backlogFile}.`,
      firstBytes(items.map(describeItem).join("\n\n"), CAPS.items),
    ),
    section(
      "Their diff",
      `If it is cut short, read the rest with \`git diff ${range}\`.`,
      fenced(firstBytes(diff, CAPS.diff), "diff"),
    ),
    section(
      "When you finish",
      "Change no file. End with one signal on a line of its own: `RAUF_DONE` if nothing needs fixing, or `RAUF_REVIEW:<json>`.",
    ),
  );
}
