import type { AgentFailure, Spend, UsageReading } from "../../schemas/agent.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import type { Work } from "../../schemas/work.ts";
import type { RedBase, VerifyOrder } from "../queue/messages.ts";
import { NO_SPEND } from "../spend.ts";
import type { AgentEnding } from "./agent-ending.ts";
import type { Failure } from "./failure.ts";
import type * as effects from "./item-effects.ts";

/** What an item has used so far. The loop keeps it while the item waits for its next turn. */
export interface ItemHistory {
  itemId: string;
  attempts: number;
  /** The attempts that count towards `maxRetries`. */
  failures: number;
  /** How many starts in a row have ended on an error of the provider. */
  errors: number;
  /** The count of `errors` at which the last probe was sent, if that found the account working. */
  probePassedAt?: number;
  durationMs: number;
  spend: Spend;
  lastFailure?: Failure;
  conversation?: effects.Conversation;
}

export interface ItemInput {
  assignment: effects.Assignment;
  history?: ItemHistory;
  options: Pick<RunOptions, "maxRetries" | "continueConversations"> & { verifies: boolean };
}

/** All that is known of the present attempt. Each step adds its part. */
export interface AttemptFacts {
  assignment: effects.Assignment;
  isRetry: boolean;
  /** Until the attempt has a result, its iteration is given back if it ends. */
  counted: boolean;
  start?: effects.Start;
  run?: effects.AgentRun;
  ending?: AgentEnding;
  work?: Work;
  inspection?: effects.Inspection;
  order?: VerifyOrder;
  verified?: effects.VerifyResult;
  failure?: Failure;
  redBase?: RedBase;
}

export interface ItemContext {
  options: ItemInput["options"];
  history: ItemHistory;
  startedAt: number;
  attempt: AttemptFacts;
  outcome?: effects.Outcome;
  landed?: effects.Landed;
  /** Why the whole run has to halt. */
  halt?: string;
}

export interface ItemOutput {
  outcome: "done" | effects.Outcome["kind"];
  history: ItemHistory;
  refund: boolean;
  halt?: string;
}

/** What the loop tells an item. */
export type LoopOrder =
  | { type: "PROCEED"; assignment: effects.Assignment }
  | { type: "YIELD"; reason: string }
  | { type: "INTERRUPT"; reason?: string };

export interface ProviderError {
  provider: string;
  error: AgentFailure;
  startedAt: number;
  endedAt: number;
}

export interface AgentExited {
  type: "AGENT_EXITED";
  itemId?: string;
  provider: string;
  spend: Spend;
  usage: UsageReading[];
}

/** What an item tells the loop while it runs. `refund` gives an iteration back. */
export type ItemNews =
  | AgentExited
  | { type: "PROVIDER_WORKED"; provider: string }
  | ({ type: "PROVIDER_FAILED" } & ProviderError)
  | { type: "ATTEMPT_WANTED"; history: ItemHistory; refund: boolean };

export function startItem({ assignment, history, options }: ItemInput): ItemContext {
  const { itemId, at } = assignment;
  const unused = { itemId, attempts: 0, failures: 0, errors: 0, durationMs: 0, spend: NO_SPEND };
  const attempt = { assignment, isRetry: false, counted: false };
  return { options, history: history ?? unused, startedAt: at, attempt };
}

/** A fact that an earlier state of the chart has recorded. */
export function recorded<Name extends keyof AttemptFacts>({ attempt }: ItemContext, name: Name) {
  const fact = attempt[name];
  if (fact === undefined) throw new Error(`The attempt has no ${name} yet.`);
  return fact;
}

export function attemptOf(context: ItemContext): effects.Attempt {
  const { assignment } = context.attempt;
  const { lastFailure, conversation } = context.history;
  const continues =
    context.options.continueConversations &&
    conversation?.provider === assignment.provider &&
    conversation.slot === assignment.slot;
  const start = recorded(context, "start");
  return { ...assignment, start, lastFailure, conversation: continues ? conversation : undefined };
}

/** An item that was stopped from outside has no outcome of its own, and goes back to pending. */
export function outcomeOf({ outcome, halt, attempt }: ItemContext): effects.Outcome {
  const reason = halt === undefined ? "It was interrupted." : "The run halted.";
  return outcome ?? { kind: "requeued", reason, keepsClaim: claimStands(attempt) };
}

export function claimStands({ failure, isRetry, run }: AttemptFacts): boolean {
  return failure === undefined && (!isRetry || run !== undefined);
}
