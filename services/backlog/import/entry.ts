import type { Item } from "../../../schemas/backlog.ts";
import { ITEM_TYPES } from "../../../schemas/item-values.ts";
import { meantValue } from "../../system/near-miss.ts";
import type { ItemDraft } from "../add-items.ts";

/** One piece of work in an imported file. Its `notes` say where it came from. */
export interface Entry extends ItemDraft {
  finished: boolean;
}

/** The first of these words, such as an issue's labels, that names an item type. */
export function typeAmong(words: string[]): Item["type"] | undefined {
  return words.map((word) => meantValue(word, ITEM_TYPES)).find(Boolean);
}
