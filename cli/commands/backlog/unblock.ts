import { oneLine } from "../../../schemas/text.ts";
import { unblockItems } from "../../../services/backlog/unblock.ts";
import { BacklogStore } from "../../../services/backlog/store.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";
import { nextStep } from "./next-step.ts";

export default async function unblock(
  { paths, id }: Args<typeof verbs.unblock>,
  out: Output,
): Promise<number> {
  const result = await unblockItems(new BacklogStore(paths), id);
  out.report(result, () =>
    result.unblockedCount === 0
      ? "No item is blocked."
      : `Unblocked ${oneLine(result.unblockedIds.join(", "))}.\n${nextStep(paths, "resume")}`,
  );
  return 0;
}
