import type { OutputOf } from "../../../machines/effect.ts";
import type { QueueEffects, StackRequest } from "../../../machines/queue/queue-setup.ts";
import { commitAside, setRef } from "../../git/trees.ts";
import { headOfBranch } from "../../landing/branch.ts";
import { carryOnto } from "../../landing/carry.ts";
import { queuedRefOf } from "../../store/parked.ts";
import type { RunScope } from "./run-scope.ts";

export async function stack(
  { checkout, branch }: RunScope,
  request: StackRequest,
): Promise<OutputOf<QueueEffects["stack"]>> {
  const { work } = request;
  const onto = request.after ?? (await headOfBranch(checkout, branch));
  if (onto === work.base)
    return { ...request, stacked: { onto, commit: work.commit }, conflicts: [] };
  const { tree, conflicts } = await carryOnto(checkout, work, onto);
  const commit = await commitAside(
    checkout.top,
    { base: onto, tree },
    `Queued work of item ${request.itemId}`,
  );
  await setRef(checkout.top, queuedRefOf(work), commit);
  return { ...request, stacked: { onto, commit }, conflicts };
}
