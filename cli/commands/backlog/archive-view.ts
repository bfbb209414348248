import { readArchive } from "../../../services/backlog/archive.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";
import { itemTable } from "./item-text.ts";

export default function archiveView(args: Args<typeof verbs.archiveView>, out: Output): number {
  const archive = readArchive(args.paths, args.month);
  out.show(archive, () => itemTable(archive.items, out.colors));
  return 0;
}
