import { findItem } from "../../../services/backlog/transitions.ts";
import { BacklogStore } from "../../../services/backlog/store.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";
import { itemDetails } from "./item-text.ts";

export default function show({ paths, id }: Args<typeof verbs.show>, out: Output): number {
  const item = findItem(new BacklogStore(paths).read(), id);
  out.show(item, () => itemDetails(item, out.colors));
  return 0;
}
