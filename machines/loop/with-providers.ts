import { assign, emit, enqueueActions } from "xstate";
import type { ProviderError } from "../item/item-context.ts";
import { addSpend } from "../spend.ts";
import { type Hold, holdAfter, holdEvent, streakOf, usageHolds, withHold } from "./holds.ts";
import type { MachineEventOf } from "./loop-base.ts";
import { changedActive, ended, type LoopContext } from "./loop-context.ts";
import type { Usage } from "./loop-effects.ts";
import { withItems } from "./with-items.ts";

const HOUR = 3_600_000;

/** The guards and actions for what providers spend, and for their limits and errors. */
export const withProviders = withItems.extend({
  guards: {
    "account cannot work": (_, { error }: ProviderError) => error.kind === "account",
    "model is rejected": (_, { error }: ProviderError) => error.kind === "bad_request",
    "outage has lasted too long": ({ context }, failed: ProviderError) => {
      const { kind, firstAt, lastAt } = streakOf(context, failed);
      return kind === "outage" && lastAt - firstAt >= context.options.maxOutageHours * HOUR;
    },
    "breaker trips": ({ context }, failed: ProviderError) => {
      const { kind, count } = streakOf(context, failed);
      return kind === "other" && count >= context.options.circuitBreakerThreshold;
    },
    "provider is failing": ({ context }) => context.dispatch?.hold?.limit === undefined,
    "limit lasts for days": ({ context: { dispatch } }) =>
      dispatch?.hold?.limit?.window === "7d" ||
      (dispatch?.hold?.until ?? 0) - (dispatch?.now ?? 0) > 24 * HOUR,
    "may not sleep": ({ context }) => !context.options.sleepOnLimit,
  },
  actions: {
    "add the spend": assign(
      (
        { context },
        { itemId, provider, spend, usage: readings }: MachineEventOf<"AGENT_EXITED">,
      ) => {
        // An agent that was let through is not limited, whatever it has used, unless the user says so.
        const counts = context.options.maxUsage !== undefined && readings.length > 0;
        const others = context.usage.filter((usage) => usage.provider !== provider);
        return {
          spend: addSpend(context.spend, spend),
          active: changedActive(context, itemId, { maxCost: undefined }),
          usage: counts ? [...others, { provider, readings }] : context.usage,
        };
      },
    ),
    "end the provider's streaks": assign(
      ({ context }, { provider }: MachineEventOf<"PROVIDER_WORKED">) => ({
        streaks: context.streaks.filter((streak) => streak.provider !== provider),
        proven: [...new Set([...context.proven, provider])],
      }),
    ),
    "hold the provider": enqueueActions(({ context, enqueue }, failed: ProviderError) => {
      const streak = streakOf(context, failed);
      // A limit shows that the provider answers, so it ends the other streaks.
      const others = context.streaks.filter(
        ({ provider, kind }) =>
          provider !== streak.provider || (kind !== streak.kind && streak.kind !== "limit"),
      );
      const { holds, added } = withHolds(context, [holdAfter(failed, streak, context.options)]);
      enqueue.assign({ holds, streaks: [...others, streak] });
      for (const hold of added) enqueue.emit(holdEvent(hold));
    }),
    "hold what is used up": enqueueActions(
      ({ context, enqueue }, { usage, now }: { usage: Usage[]; now: number }) => {
        const usedUp = usage.flatMap(({ provider, readings }) =>
          usageHolds(provider, readings, context.options, now),
        );
        const { holds, added } = withHolds(context, usedUp);
        enqueue.assign({
          holds,
          usage: context.usage.filter((streamed) => !usage.includes(streamed)),
        });
        for (const hold of added) enqueue.emit(holdEvent(hold));
      },
    ),
    "lift the holds": enqueueActions(({ context, enqueue }, { now }: { now: number }) => {
      enqueue.assign({ holds: context.holds.filter(({ until }) => until > now) });
      for (const { provider, limit, until } of context.holds) {
        if (limit && until <= now)
          enqueue.emit({ type: "usage_limit_cleared", limitType: limit.window, provider });
      }
    }),
    "halt for the account": assign(({ context }, { provider, error }: ProviderError) =>
      halted(context, `${provider}: ${error.message}\n${"fix" in error ? error.fix : ""}`),
    ),
    "halt for the model": assign(({ context }, { provider, error }: ProviderError) =>
      halted(
        context,
        `${provider} rejected the model: ${error.message}\nName one that it knows with --model, or ignore the items' models with --no-model.`,
      ),
    ),
    "trip the breaker": assign(({ context }, failed: ProviderError) =>
      halted(
        context,
        `Circuit breaker: ${failed.provider} failed ${streakOf(context, failed).count} times in a row without doing any work: ${failed.error.message}\nNo item was charged. Check the agent with: rauf doctor`,
      ),
    ),
    "stop for the limit": assign(({ context }, kind: "weekly_limit" | "paused_usage_limit") => {
      const { reason = "", limit } = context.dispatch?.hold ?? {};
      return ended(context, { kind, reason, sleepUntil: limit?.resetsAt });
    }),
    "announce the sleep": emit(({ context: { dispatch } }) => ({
      type: "sleep_start" as const,
      sleepUntil: new Date(dispatch?.hold?.until ?? 0).toISOString(),
      reason: dispatch?.hold?.reason ?? "",
    })),
    "announce the waking": emit({ type: "sleep_end" }),
  },
});

function withHolds(context: LoopContext, more: Hold[]) {
  const holds = more.reduce(withHold, context.holds);
  return { holds, added: holds.filter((hold) => !context.holds.includes(hold)) };
}

export function halted(context: LoopContext, error: string): Partial<LoopContext> {
  return ended(context, { kind: "error", error });
}
