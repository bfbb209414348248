import type { Work } from "../../../schemas/work.ts";
import { findItem } from "../../backlog/transitions.ts";
import { commitMessage } from "../../landing/commit-message.ts";
import type { RunScope } from "./run-scope.ts";

/** The message of an item's commit, before any hook has seen it. */
export function messageFor(
  { paths, store, runId, options }: RunScope,
  { itemId, claim, agentMessages }: Pick<Work, "itemId" | "claim" | "agentMessages">,
): string {
  const { title, type } = findItem(store.read(), itemId);
  return commitMessage(
    {
      backlog: paths.name,
      runId,
      itemId,
      type,
      title,
      summary: claim?.summary,
      agentMessages,
    },
    options.commitMessage,
  );
}
