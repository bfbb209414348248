import { addItems } from "../../../services/backlog/add-items.ts";
import { BacklogStore } from "../../../services/backlog/store.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";
import { itemName } from "./item-text.ts";
import { wordingOf } from "./wording.ts";

export default async function add(args: Args<typeof verbs.add>, out: Output): Promise<number> {
  const draft = { ...wordingOf(args), title: args.title };
  for (const item of await addItems(new BacklogStore(args.paths), [draft])) {
    out.report(item, () => `Added ${itemName(item)}`);
  }
  return 0;
}
