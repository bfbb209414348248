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

  const rest = [...entries];
  // Two agents that resolved conflicts in one file side by side would only conflict again.
  const rivalsOf = ({ itemId, conflicts }: Entry) =>
    resolving.filter(
      (other) => other.itemId !== itemId && other.files.some((file) => conflicts.includes(file)),
    );
  const isHeld = ({ itemId }: { itemId: string }) => rest.some((entry) => entry.itemId === itemId);
  const indexOfNext = () => {
    const ready = rest.filter(({ buildsOn }) => buildsOn.every((id) => ahead.has(id)));
    // A rival that is held may itself wait for this entry.
    const next =
      ready.find((entry) => rivalsOf(entry).length === 0) ??
      ready.find((entry) => rivalsOf(entry).every(isHeld));
    return next ? rest.indexOf(next) : -1;
  };

  for (let index = indexOfNext(); index >= 0; index = indexOfNext()) {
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
