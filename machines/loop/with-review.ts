import { assign, enqueueActions } from "xstate";
import { readEnding } from "../item/agent-ending.ts";
import { describeFailure } from "../item/failure.ts";
import { itemsToReview, type LoopContext } from "./loop-context.ts";
import type { Reviewed } from "./loop-effects.ts";
import { halted, withProviders } from "./with-providers.ts";

/** The guards and actions of the review. */
export const withReview = withProviders.extend({
  guards: {
    "review is due": ({ context }) => context.dispatch?.reviewer !== undefined,
    "review has findings": ({ context }) => context.review.reviewed?.findings !== undefined,
    "reviewer never got to work": ({ context }) =>
      ["error", "cut_short"].includes(endingOf(context)?.kind ?? ""),
    "review has attempts left": ({ context }) =>
      context.review.failures + 1 < context.options.maxRetries,
    "run is only a review": ({ context }) => context.options.review === "alone",
  },
  actions: {
    "begin the review": enqueueActions(({ context, enqueue }) => {
      enqueue.assign({ review: { ...context.review, begun: true } });
      enqueue.emit({ type: "review_started", completedItemIds: itemsToReview(context) });
    }),
    "record the reviewer's result": enqueueActions(({ context, enqueue }, reviewed: Reviewed) => {
      const { run, findings } = reviewed;
      enqueue.assign({ review: { ...context.review, reviewed } });
      if (!run) return;
      const { provider } = context.dispatch?.reviewer ?? context.options;
      const { result, startedAt, endedAt } = run;
      const ending = readEnding(result, false);
      enqueue.raise({ type: "AGENT_EXITED", provider, spend: result.spend, usage: result.usage });
      enqueue.raise(
        ending.kind === "error" && !findings
          ? { type: "PROVIDER_FAILED", provider, error: ending.error, startedAt, endedAt }
          : { type: "PROVIDER_WORKED", provider },
      );
    }),
    "count the failed review": enqueueActions(({ context, enqueue }) => {
      const message = `The review pass is tried again. ${complaintOf(context)}`;
      enqueue.assign({ review: { begun: true, failures: context.review.failures + 1 } });
      enqueue.emit({ type: "notice", level: "warning", message });
    }),
    "give up the review": enqueueActions(({ context, enqueue }) => {
      enqueue.assign({ review: { ...context.review, result: "failed" } });
      enqueue.emit({ type: "review_failed", reason: complaintOf(context) });
    }),
    "halt for the review": assign(({ context }) =>
      halted(context, `The review failed. ${complaintOf(context)}`),
    ),
    "finish the review": enqueueActions(
      ({ context, enqueue }, result: { itemsCreated: number; summary: string }) => {
        enqueue.assign({ review: { begun: true, failures: context.review.failures, result } });
        enqueue.emit({ type: "review_completed", ...result });
      },
    ),
  },
});

function endingOf({ review: { reviewed } }: LoopContext) {
  return reviewed?.run && readEnding(reviewed.run.result, false);
}

function complaintOf(context: LoopContext): string {
  const ending = endingOf(context);
  const fallback =
    ending?.kind === "failure" ? describeFailure(ending.failure) : "The agent gave no review.";
  return context.review.reviewed?.complaint ?? fallback;
}
