import type { Backlog, Item } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import { isRejected } from "../../schemas/item-facts.ts";
import { followGit } from "./landed/follow-git.ts";
import type { BacklogStore } from "./store.ts";
import { changeItem, findItem, mapItems, withStatus } from "./transitions.ts";

export async function answerItem(store: BacklogStore, id: string, text: string): Promise<Item> {
  return findItem(await store.update((backlog) => withAnswer(backlog, id, text)), id);
}

/** Returns a blocked item to pending, with the question and its answer for its next prompt. */
export function withAnswer(backlog: Backlog, id: string, text: string): Backlog {
  if (!text.trim()) {
    throw new RaufError("USAGE_ERROR", `The answer for item ${id} is empty. Give some text.`);
  }
  return changeItem(backlog, id, (item) => {
    assertBlocked(item, "answered");
    const { answeredQuestion, humanAnswer, ...pending } = withStatus(item, "pending");
    if (humanAnswer !== undefined) {
      pending.earlierAnswers = [
        ...(item.earlierAnswers ?? []),
        { question: answeredQuestion, answer: humanAnswer },
      ];
    }
    const question = item.blockedReason ? { answeredQuestion: item.blockedReason } : {};
    return { ...pending, ...question, humanAnswer: text };
  });
}

/** Returns one blocked item to pending, or all that were not rejected. */
export async function unblockItems(store: BacklogStore, id?: string) {
  const unblockedIds: string[] = [];
  if (id !== undefined) await followGit(store);
  await store.update((backlog) => {
    if (id !== undefined) assertBlocked(findItem(backlog, id), "unblocked");
    return mapItems(backlog, (item) => {
      const isMeant = id === undefined ? !isRejected(item) : item.id === id;
      if (item.status !== "blocked" || !isMeant) return item;
      unblockedIds.push(item.id);
      return withStatus(item, "pending");
    });
  });
  return { unblockedCount: unblockedIds.length, unblockedIds };
}

function assertBlocked({ id, status }: Item, action: string): void {
  if (status === "blocked") return;
  throw new RaufError(
    "TRANSITION_INVALID",
    `Item ${id} is ${status}, and only a blocked item can be ${action}. See those with: rauf backlog list --status blocked`,
    { itemId: id },
  );
}
