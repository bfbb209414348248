import { RaufError } from "../../../schemas/error.ts";
import { editItem } from "../../../services/backlog/edit-item.ts";
import { BacklogStore } from "../../../services/backlog/store.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";
import { itemName } from "./item-text.ts";
import { wordingOf } from "./wording.ts";

export default async function edit(args: Args<typeof verbs.edit>, out: Output): Promise<number> {
  const fields = { ...wordingOf(args), status: args.status, blockedReason: args.blockedReason };
  if (Object.values(fields).every((value) => value === undefined)) {
    throw new RaufError(
      "USAGE_ERROR",
      "No flag says what to change. See: rauf backlog edit --help",
    );
  }
  const item = await editItem(new BacklogStore(args.paths), args.id, fields);
  out.report(item, () => `Changed ${itemName(item)}`);
  return 0;
}
