// What the merge queue, the items and the loop say to each other.
import type { Work } from "../../schemas/work.ts";
import type { Failure } from "../item/failure.ts";

/** The ids under which the actors find each other. */
export const QUEUE = "queue";
export const itemAddress = (itemId: string) => `item:${itemId}`;

/** An item's work on top of the trees ahead of it. */
export interface Stacked {
  onto: string;
  commit: string;
}

export interface VerifyOrder extends Stacked {
  /** It waits until no other verify runs. */
  alone: boolean;
  /** The commits that have landed or are ahead. What verifying them has built may be used again. */
  sound: string[];
}

/** Verify fails without any item's edits. One item may try to mend that. */
export interface RedBase {
  itemId: string;
  message: string;
}

export interface Turn {
  conflict?: Failure;
  redBase?: RedBase;
}

/** What the queue tells an item. With TURN, all ahead have landed, and its result counts. */
export type QueueOrder =
  | { type: "VERIFY"; order: VerifyOrder }
  | { type: "STALE" }
  | ({ type: "TURN" } & Turn);

export interface Joining {
  itemId: string;
  work: Pick<Work, "base" | "commit" | "ref">;
  /** The items that must land before it. */
  buildsOn: string[];
  isLastAttempt: boolean;
}

type VerifyOutcome =
  | { kind: "passed"; commit: string }
  | { kind: "failed"; failure: Failure }
  | { kind: "obstructed" };

/** What an item tells the queue. */
export type QueueRequest =
  | ({ type: "JOIN" } & Joining)
  | { type: "VERIFIED"; itemId: string; verified: VerifyOutcome }
  | { type: "LEAVE" | "LANDED" | "RESTACK"; itemId: string };

/** What the loop needs to know of the queue in order to start attempts. */
export interface QueueSummary {
  itemIds: string[];
  /** The trees that others may build on, in order. Each holds those before it. */
  trees: { itemId: string; commit: string }[];
  redBase?: RedBase;
}

export type QueueNews =
  | { type: "QUEUE_CHANGED"; summary: QueueSummary }
  | { type: "QUEUE_FAILED"; error: string };
