import type { Spend } from "../schemas/agent.ts";
import { plural } from "../schemas/text.ts";
import type { OutputOf } from "./effect.ts";
import { type AgentEnding, describeFailure, type Failure, readEnding } from "./failure.ts";
import type { ItemEffects, Job, Landed, Verdict } from "./item-effects.ts";
import { addSpend, NO_SPEND } from "./spend.ts";

/** The loop's permission for one attempt. */
export interface Grant extends Job {
  title: string;
  priority: number;
  provider: string;
  model?: string;
  at: number;
}

/** What an item has used so far. The loop keeps it while the item waits for its next turn. */
export interface Tally {
  itemId: string;
  attempts: number;
  /** The attempts that count towards `maxRetries`. */
  failures: number;
  durationMs: number;
  spend: Spend;
  lastFailure?: Failure;
}

export interface ItemInput {
  grant: Grant;
  tally?: Tally;
  maxRetries: number;
  verifies: boolean;
}

export interface ItemContext extends Omit<ItemInput, "tally"> {
  tally: Tally;
  startedAt: number;
  /** The granted attempt has had no result yet, so its iteration is given back if it ends here. */
  unspent: boolean;
  ending?: AgentEnding;
  agentTimes?: { startedAt: number; endedAt: number };
  ahead: number;
  verifiedAgain: boolean;
  failure?: Failure;
  verdict?: Verdict;
  landed?: Landed;
  /** Why the whole run has to halt. */
  fault?: string;
}

export type ItemOutcome = OutputOf<ItemEffects[keyof ItemEffects]>;

export function startItem({ tally, ...input }: ItemInput): ItemContext {
  const { itemId, at } = input.grant;
  return {
    ...input,
    ...beginAttempt(input.grant),
    tally: tally ?? { itemId, attempts: 0, failures: 0, durationMs: 0, spend: NO_SPEND },
    startedAt: at,
  };
}

export function beginAttempt(grant: Grant) {
  const blank = { ending: undefined, agentTimes: undefined, failure: undefined };
  return { ...blank, grant, unspent: true, ahead: 0, verifiedAgain: false };
}

export function jobOf({ grant: { itemId, slot } }: ItemContext): Job {
  return { itemId, slot };
}

/** How the context changes when an effect ends. */
export function takeIn(context: ItemContext, outcome: ItemOutcome): Partial<ItemContext> {
  const { tally } = context;
  switch (outcome.kind) {
    case "prepared":
      return { ending: outcome.claim && { kind: "claim", ...outcome.claim } };
    case "withdrawn":
      return { verdict: { kind: "requeued", reason: "It was changed just as it was chosen." } };
    case "exited": {
      const { result, startedAt, endedAt } = outcome;
      return {
        ending: readEnding(result),
        agentTimes: { startedAt, endedAt },
        tally: { ...tally, spend: addSpend(tally.spend, result.spend) },
      };
    }
    case "staged":
      return judge(context, outcome);
    case "stacked":
      return { ahead: outcome.ahead };
    case "failed":
      return { failure: outcome.failure };
    case "changed":
      return { verifiedAgain: true };
    case "stale":
      return { failure: undefined, verifiedAgain: false };
    case "obstructed":
      return { verdict: { kind: "deferred", reason: outcome.reason, keepsClaim: true } };
    case "landed":
      return { ...spendAttempt(context, timed(context, outcome.at)), landed: outcome };
    case "broken":
      return {
        fault: outcome.error,
        verdict: { kind: "requeued", reason: "Verify fails without its edits too." },
      };
    case "released":
      return { tally: timed(context, outcome.at) };
    case "ok":
      return {};
  }
}

/** Counts a failed attempt. A conflict is another item's doing, so it uses up no retry. */
export function charge(context: ItemContext): Partial<ItemContext> {
  const { failure, tally, maxRetries } = context;
  if (!failure) return {};
  const failures = tally.failures + (failure.kind === "conflict" ? 0 : 1);
  const spent = spendAttempt(context, { ...tally, failures, lastFailure: failure });
  if (failures < maxRetries || failure.kind === "conflict") return spent;
  const kind = failure.kind === "no_signal" ? "deferred" : "blocked";
  const reason = `Gave up after ${plural(failures, "attempt")}. ${describeFailure(failure)}`;
  return { ...spent, verdict: { kind, reason } };
}

/** Weighs the agent's ending against what it left in the tree. */
function judge(
  context: ItemContext,
  staged: Extract<ItemOutcome, { kind: "staged" }>,
): Partial<ItemContext> {
  const { ending } = context;
  switch (ending?.kind) {
    case "blocked":
    case "needs_human":
      return { ...spendAttempt(context, context.tally), verdict: ending };
    case "failure":
      return { failure: ending.failure };
    case "crash":
      return staged.edited
        ? { failure: ending.failure }
        : { ending: { kind: "trouble", trouble: ending.trouble } };
    case "claim":
      return { failure: staged.failure };
    default:
      return {};
  }
}

function spendAttempt({ unspent }: ItemContext, tally: Tally) {
  return { unspent: false, tally: { ...tally, attempts: tally.attempts + Number(unspent) } };
}

function timed({ tally, startedAt }: ItemContext, at: number): Tally {
  return { ...tally, durationMs: tally.durationMs + at - startedAt };
}
