import type { Item } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import { awaitsHuman, isRejected } from "../../schemas/item-facts.ts";
import { assertNotInFlight } from "./edit-item.ts";
import { findCommits } from "./item-commits.ts";
import { assertWithinLimit } from "./item-size.ts";
import { followGit } from "./landed/follow-git.ts";
import type { BacklogStore } from "./store.ts";
import { changeItem, findItem, withStatus } from "./transitions.ts";

/**
 * Reopens an item, with feedback for its next agent. Feedback with an `externalId` is taken once,
 * and leaves a blocked item blocked. A question stays open in any case.
 */
export async function reworkItem(
  store: BacklogStore,
  id: string,
  feedback: string,
  externalId?: string,
): Promise<Item> {
  if (!feedback.trim()) {
    throw new RaufError("USAGE_ERROR", `The feedback for item ${id} is empty. Say what to change.`);
  }
  await followGit(store);
  const commits = await findCommits(store.paths, [findItem(store.read(), id)]);
  const backlog = await store.update((current) =>
    changeItem(current, id, (item) => {
      const { status, rework = [] } = item;
      if (externalId && rework.some((entry) => entry.externalId === externalId)) return item;
      assertNotInFlight(store, item, "reworked");
      const commit =
        status === "done" || isRejected(item) ? commits.get(id) : rework.at(-1)?.commit;
      const reopens =
        status === "done" || (status === "blocked" && !externalId && !awaitsHuman(item));
      const reworked = {
        ...(reopens ? withStatus(item, "pending") : item),
        rework: [...rework, { feedback, at: new Date().toISOString(), commit, externalId }],
      };
      assertWithinLimit([reworked]);
      return reworked;
    }),
  );
  return findItem(backlog, id);
}
