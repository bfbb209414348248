import type { Backlog } from "../../schemas/backlog.ts";
import { isDeferred, isRejected } from "../../schemas/item-facts.ts";
import { mapItems, withStatus } from "../backlog/transitions.ts";
import { withAnswer } from "../backlog/unblock.ts";
import type { RunRequest } from "./run-request.ts";

type Wishes = Pick<RunRequest, "verb" | "flags" | "answers">;

/** The backlog with the answers given, and the items that the request asks for pending again. */
export function withRequeued(backlog: Backlog, { verb, flags, answers = [] }: Wishes): Backlog {
  const answered = answers.reduce(
    (all, { itemId, text }) => withAnswer(all, itemId, text),
    backlog,
  );
  return mapItems(answered, (item) => {
    const wanted =
      (flags.retryBlocked && !isRejected(item)) || (verb === "resume" && isDeferred(item));
    return item.status === "blocked" && wanted ? withStatus(item, "pending") : item;
  });
}
