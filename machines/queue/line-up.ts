import type { Entry, QueueContext } from "./queue-context.ts";

/**
 * Puts each entry behind its dependencies, and unstacks those whose tree is stale: it was built on
 * one that will not land, or that has changed.
 */
export function lineUp({ entries, landed, resolving }: QueueContext): Entry[] {
  const ahead = new Set(landed.map(({ itemId }) => itemId));
  const line: Entry[] = [];
  let tip: string | undefined;
  let isIntact = true;

  // Two agents that resolved conflicts in one file side by side would only conflict again.
  const hasRival = ({ itemId, conflicts }: Entry) =>
    resolving.some(
      (other) => other.itemId !== itemId && other.files.some((file) => conflicts.includes(file)),
    );
  const isFree = (entry: Entry) => entry.buildsOn.every((id) => ahead.has(id)) && !hasRival(entry);

  const rest = [...entries];
  for (let index = rest.findIndex(isFree); index >= 0; index = rest.findIndex(isFree)) {
    for (const entry of rest.splice(index, 1)) {
      isIntact &&= entry.stacked !== undefined && entry.after === tip;
      line.push(isIntact ? entry : withoutStack(entry, "unstacked"));
      if (isIntact && entry.stage === "failed") continue;
      ahead.add(entry.itemId);
      tip = entry.stacked?.commit;
    }
  }
  return [...line, ...rest.map((entry) => withoutStack(entry, "held"))];
}

function withoutStack(
  { itemId, work, buildsOn, isLastAttempt, conflicts }: Entry,
  stage: Entry["stage"],
): Entry {
  return { itemId, work, buildsOn, isLastAttempt, conflicts, stage };
}
