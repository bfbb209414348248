import { deleteItem } from "../../../services/backlog/delete-item.ts";
import { findItem } from "../../../services/backlog/transitions.ts";
import { confirm } from "../../frame/confirm.ts";
import { BacklogStore } from "../../../services/backlog/store.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";
import { itemName } from "./item-text.ts";

export default async function remove(
  args: Args<typeof verbs.remove>,
  out: Output,
): Promise<number> {
  const store = new BacklogStore(args.paths);
  const name = itemName(findItem(store.read(), args.id));
  await confirm(`Delete ${name}?`, args);
  await deleteItem(store, args.id);
  out.report({ deleted: args.id }, () => `Deleted ${name}`);
  return 0;
}
