import { assign, emit, enqueueActions, sendParent, sendTo, setup } from "xstate";
import { messageOf } from "../../schemas/error.ts";
import type { EventBody } from "../../schemas/events.ts";
import { plural } from "../../schemas/text.ts";
import { declared, type OutputOf } from "../effect.ts";
import {
  QUEUE,
  type QueueOrder,
  type QueueRequest,
  type Turn,
  type VerifyOrder,
} from "../queue/messages.ts";
import { addSpend, NO_SPEND } from "../spend.ts";
import { type AgentEnding, canBeContinued, readEnding } from "./agent-ending.ts";
import { describeFailure, type Failure, failure } from "./failure.ts";
import * as item from "./item-context.ts";
import type * as effects from "./item-effects.ts";
import { finalEvent, retryEvent } from "./item-events.ts";

/** After so many errors in a row on one item, the account is tested. An outage comes and goes. */
const ERRORS_BEFORE_PROBE: Record<string, number> = { unknown: 2, transient: 5 };

type Context = item.ItemContext;
type ActionArgs = { context: Context };
type EffectOutput<Name extends keyof effects.ItemEffects> = OutputOf<effects.ItemEffects[Name]>;

/** The guards, actions and actors that the item's chart names. */
export const itemSetup = setup({
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- how XState is given its types
  types: {} as {
    context: Context;
    input: item.ItemInput;
    output: item.ItemOutput;
    events: item.LoopOrder | QueueOrder | item.AgentExited;
    emitted: EventBody;
  },
  actors: {
    prepare: declared<effects.ItemEffects["prepare"]>(),
    execute: declared<effects.ItemEffects["execute"]>(),
    capture: declared<effects.ItemEffects["capture"]>(),
    probe: declared<effects.ItemEffects["probe"]>(),
    inspect: declared<effects.ItemEffects["inspect"]>(),
    verify: declared<effects.ItemEffects["verify"]>(),
    land: declared<effects.ItemEffects["land"]>(),
    recover: declared<effects.ItemEffects["recover"]>(),
    park: declared<effects.ItemEffects["park"]>(),
  },
  guards: {
    "no longer pending": (_, start: EffectOutput<"prepare">) => "withdrawn" in start,
    "its agent cannot be used": (_, start: EffectOutput<"prepare">) => "refusal" in start,
    "parked work is finished": (_, start: EffectOutput<"prepare">) =>
      "work" in start && !!start.work?.claim,
    "agent claims done": ({ context: { attempt } }) =>
      attempt.ending?.kind === "claim" && !attempt.failure,
    "agent gives up or asks": ({ context: { attempt } }) =>
      !!attempt.ending && "reason" in attempt.ending,
    "its stderr blames the account": ({ context }) => suspectedError(context) !== undefined,
    "errors follow this item": ({ context }) =>
      context.history.errors >= (ERRORS_BEFORE_PROBE[errorOf(context)?.kind ?? ""] ?? Infinity),
    "provider failed": ({ context }) => errorOf(context) !== undefined,
    "cut short": ({ context }) => context.attempt.ending?.kind === "cut_short",
    "account fails too": (_, { result }: EffectOutput<"probe">) =>
      readEnding(result, false).kind === "error" || result.timedOut,
    "the outage may just have ended": ({ context }) =>
      errorOf(context)?.kind === "transient" &&
      context.history.probePassedAt !== context.history.errors - 1,
    "looks like an outage": ({ context }) => errorOf(context)?.kind === "transient",
    "a check failed": (_, { failure }: EffectOutput<"inspect">) => failure !== undefined,
    "verify passed": ({ context }) => context.attempt.verified?.kind === "passed",
    "hook refuses the message": ({ context }) => context.attempt.verified?.kind === "obstructed",
    landed: (_, { kind }: EffectOutput<"land" | "recover">) => kind === "landed",
    "branch has moved": (_, { kind }: EffectOutput<"land">) => kind === "stale",
    "user's files are in the way": (_, { kind }: EffectOutput<"land">) => kind === "obstructed",
    "conflict or new wording": ({ context }) => failedBy(context, "conflict", "reworded"),
    "another item mends the base": ({ context: { attempt, history } }) =>
      attempt.redBase !== undefined && attempt.redBase.itemId !== history.itemId,
    "agent stands by weakened tests": ({ context }) =>
      failedBy(context, "weakened_tests") &&
      (context.history.lastFailure?.kind === "weakened_tests" || isLastAttempt(context)),
    "attempts left": ({ context }) => !isLastAttempt(context),
    "base is red": ({ context }) => context.attempt.redBase !== undefined,
    "gave no signal": ({ context }) => failedBy(context, "no_signal"),
    "is blocked": ({ context }) => context.outcome?.kind === "blocked",
    "has a question": ({ context }) => context.outcome?.kind === "needs_human",
    "is deferred": ({ context }) => context.outcome?.kind === "deferred",
  },
  actions: {
    "record the base": assign((step, start: EffectOutput<"prepare">) =>
      "base" in start ? learn(step, { start, work: start.work }) : {},
    ),
    "record the agent's result": assign((step, run: effects.AgentRun) => {
      const { history } = step.context;
      const conversation = canBeContinued(run.result) ? run.conversation : undefined;
      return { ...learn(step, { run }), history: { ...history, conversation } };
    }),
    "report the spend": enqueueActions(
      ({ context, enqueue }, end: effects.AgentRun | item.AgentExited) => {
        const { itemId, provider } = context.attempt.assignment;
        const { spend, usage } = "result" in end ? end.result : end;
        enqueue.assign({
          history: { ...context.history, spend: addSpend(context.history.spend, spend) },
        });
        enqueue.sendParent({
          type: "AGENT_EXITED",
          itemId,
          provider,
          spend,
          usage,
        } satisfies item.ItemNews);
      },
    ),
    "give back its share of the budget": sendParent(({ context }): item.ItemNews => {
      const { itemId, provider } = context.attempt.assignment;
      return { type: "AGENT_EXITED", itemId, provider, spend: NO_SPEND, usage: [] };
    }),
    "record the work": assign((step, { work, edited, failure }: effects.Captured) => {
      const { history } = step.context;
      const ending = readEnding(item.recorded(step.context, "run").result, edited);
      const errors = errorsAfter(ending, history.errors);
      const failed = ending.kind === "failure" ? ending.failure : failure;
      return { ...learn(step, { work, ending, failure: failed }), history: { ...history, errors } };
    }),
    "report that the provider worked": sendParent(({ context }): item.ItemNews => ({
      type: "PROVIDER_WORKED",
      provider: context.attempt.assignment.provider,
    })),
    "report the provider's error": enqueueActions(({ context, enqueue }) => {
      const { startedAt, endedAt } = item.recorded(context, "run");
      const { provider } = context.attempt.assignment;
      const error = errorOf(context) ?? suspectedError(context);
      if (error)
        enqueue.sendParent({
          type: "PROVIDER_FAILED",
          provider,
          error,
          startedAt,
          endedAt,
        } satisfies item.ItemNews);
    }),
    "note whether the probe passed": assign({
      history: ({ context: { history } }, passed: boolean) => ({
        ...history,
        probePassedAt: passed ? history.errors : undefined,
      }),
    }),
    "take the error as the item's": assign((step) => {
      const reason = "The agent fails on this item, while it works on other prompts.";
      const history = { ...step.context.history, conversation: undefined };
      return {
        ...learn(step, { failure: failure("work", reason, errorOf(step.context)?.message) }),
        history,
      };
    }),
    "record the inspection": assign((step, inspection: effects.Inspection) =>
      learn(step, { inspection, failure: inspection.failure }),
    ),
    "join the queue": sendTo(
      ({ system }) => system.get(QUEUE),
      ({ context }): QueueRequest => {
        const { base, commit, ref } = item.recorded(context, "work");
        const { itemId, buildsOn } = context.attempt.assignment;
        return {
          type: "JOIN",
          itemId,
          work: { base, commit, ref },
          buildsOn,
          isLastAttempt: isLastAttempt(context),
        };
      },
    ),
    "note what to verify": assign((step, { order }: { order: VerifyOrder }) =>
      learn(step, { order, verified: undefined }),
    ),
    "forget the result": assign((step) => learn(step, { verified: undefined })),
    "report the result": enqueueActions((step, verified: effects.VerifyResult) => {
      const { itemId } = step.context.history;
      step.enqueue.assign(learn(step, { verified }));
      const report: QueueRequest = { type: "VERIFIED", itemId, verified };
      step.enqueue.sendTo(step.system.get(QUEUE), report);
    }),
    "record why it cannot land": assign((step, { conflict, redBase }: Turn) => {
      const { verified } = step.context.attempt;
      return learn(step, {
        failure: verified?.kind === "failed" ? verified.failure : conflict,
        redBase,
      });
    }),
    "tell the queue": sendTo(
      ({ system }) => system.get(QUEUE),
      ({ context }, type: "LEAVE" | "LANDED" | "RESTACK"): QueueRequest => ({
        type,
        itemId: context.history.itemId,
      }),
    ),
    "record the landing": assign((step, result: EffectOutput<"land" | "recover">) => {
      if (result.kind === "failed") return learn(step, { failure: result.failure });
      if (result.kind === "obstructed") return learn(step, { verified: result });
      return result.kind === "landed" ? { landed: result } : {};
    }),
    "count the attempt": assign((step) => {
      const { history, attempt } = step.context;
      const attempts = history.attempts + Number(!attempt.counted);
      return { ...learn(step, { counted: true }), history: { ...history, attempts } };
    }),
    "count the failure": assign({
      history: ({ context: { history, options } }) => {
        const failures = history.failures + 1;
        // What has failed so often gets a fresh look.
        const conversation = failures + 1 < options.maxRetries ? history.conversation : undefined;
        return { ...history, failures, conversation };
      },
    }),
    "announce the retry": enqueueActions(({ context, enqueue }) => {
      const lastFailure = item.recorded(context, "failure");
      enqueue.assign({ history: { ...context.history, lastFailure } });
      enqueue.emit(retryEvent(context, lastFailure));
    }),
    "ask for another attempt": enqueueActions((step) => {
      const { history, attempt } = step.context;
      step.enqueue.sendParent({
        type: "ATTEMPT_WANTED",
        history,
        refund: !attempt.counted,
      } satisfies item.ItemNews);
      step.enqueue.assign(learn(step, { counted: true }));
    }),
    "begin the attempt": assign({
      attempt: (_, { assignment }: { assignment: effects.Assignment }) => ({
        assignment,
        isRetry: true,
        counted: false,
      }),
    }),
    "end as the agent says": assign({
      outcome: ({ context: { attempt } }) =>
        attempt.ending && "reason" in attempt.ending ? attempt.ending : undefined,
    }),
    "give up": assign({
      outcome: ({ context }, kind: "blocked" | "deferred") => {
        const attempts = plural(context.history.failures, "attempt");
        return {
          kind,
          reason: `Gave up after ${attempts}. ${describeFailure(item.recorded(context, "failure"))}`,
        };
      },
    }),
    "defer for the errors": assign({
      outcome: ({ context }) => ({
        kind: "deferred",
        reason: describeFailure(item.recorded(context, "failure")),
      }),
    }),
    "defer for the agent": assign({
      outcome: (_, start: EffectOutput<"prepare">) =>
        "refusal" in start
          ? { kind: "deferred", reason: start.refusal, keepsClaim: true }
          : undefined,
    }),
    "defer for the user": assign({
      outcome: ({ context: { attempt } }) =>
        attempt.verified?.kind === "obstructed"
          ? { kind: "deferred", reason: attempt.verified.reason, keepsClaim: true }
          : undefined,
    }),
    "ask about the tests": assign({
      outcome: ({ context: { attempt } }) => ({
        kind: "needs_human",
        reason: `Verify passes only with this change, and the agent stands by it. ${attempt.inspection?.weakened?.facts} May it land? Answer "yes", or "no" and what to do instead.`,
        askedAbout: attempt.inspection?.weakened?.files,
      }),
    }),
    "wait for the base": assign({
      outcome: {
        kind: "requeued",
        reason: "Verify fails without its edits too.",
        keepsClaim: true,
      },
    }),
    "halt for the base": assign({ halt: ({ context }) => context.attempt.redBase?.message }),
    "go back to pending": assign({
      outcome: ({ context }, { reason }: { reason?: string }) =>
        context.outcome ??
        (reason
          ? { kind: "requeued", reason, keepsClaim: item.claimStands(context.attempt) }
          : undefined),
    }),
    "halt the run": assign({
      halt: ({ context }, { error }: { error: unknown }) => context.halt ?? messageOf(error),
    }),
    // After a crash its cause may have been mended. If not, it comes up again.
    "forget the halt": assign({ halt: undefined }),
    "forget the outcome": assign({ outcome: undefined }),
    "add up the time": assign({
      history: (
        { context: { history, startedAt, landed } },
        parked: { at: number } | undefined,
      ) => ({
        ...history,
        durationMs: history.durationMs + ((parked ?? landed)?.at ?? startedAt) - startedAt,
      }),
    }),
    "announce the end": emit(({ context }) => finalEvent(context)),
  },
});

function learn({ context }: ActionArgs, facts: Partial<item.AttemptFacts>) {
  return { attempt: { ...context.attempt, ...facts } };
}

/** Only an agent that got to its work ends a series of errors. */
function errorsAfter(ending: AgentEnding, before: number): number {
  if (ending.kind === "error") return before + Number(ending.error.kind in ERRORS_BEFORE_PROBE);
  return ending.kind === "cut_short" ? before : 0;
}

function errorOf({ attempt: { ending } }: Context) {
  return ending?.kind === "error" ? ending.error : undefined;
}

/** An agent that has edited files may have met this error, or one of its tests may have printed it. */
function suspectedError({ attempt: { ending, run } }: Context) {
  const error = run?.result.failureIsGuessed && run.result.failure;
  return ending?.kind === "failure" && error && error.kind !== "bad_request" ? error : undefined;
}

function failedBy({ attempt }: Context, ...kinds: Failure["kind"][]): boolean {
  return kinds.some((kind) => kind === attempt.failure?.kind);
}

function isLastAttempt({ history, options }: Context): boolean {
  return history.failures + 1 >= options.maxRetries;
}
