import path from "node:path";
import type { EventBody } from "../../../schemas/events.ts";
import type { RunOptions } from "../../../schemas/run-options.ts";
import type { Redact } from "../../system/secrets.ts";
import type { BacklogStore } from "../../backlog/store.ts";
import { isCommitOf } from "../../landing/commit-message.ts";
import { tryGit } from "../../git/git.ts";
import { type Commit, commitsIn } from "../../git/history.ts";
import { hookFinder, type Hooks } from "../../git/hooks.ts";
import { allParked, type Parked } from "../../store/parked.ts";
import { requireCheckout } from "../../landing/readiness.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import type { Checkout } from "../../git/checkout.ts";
import { createMutex } from "../../system/mutex.ts";
import { MergeQueue } from "./merge-queue.ts";
import { Slot } from "./slot.ts";
import { recordedSlots } from "./slot-record.ts";

const HISTORY_DEPTH = 2000;

interface RunFacts {
  branch: string;
  runId: string;
  options: RunOptions;
  /** Hides known secrets in the output of the project's commands. */
  redact: Redact;
}

/** The user's repository, and all that the slots of one run share. */
export class Repository implements Checkout {
  readonly store: BacklogStore;
  readonly paths: BacklogPaths;
  readonly top: string;
  readonly gitDir: string;
  readonly commonDir: string;
  readonly run: RunFacts;
  readonly emit: (event: EventBody) => void;
  readonly hooks: () => Promise<Hooks>;
  readonly queue = new MergeQueue();
  /** For what writes git's shared configuration, which has one lock. */
  readonly configure = createMutex();
  /** The commits of this run, by item. */
  readonly landed = new Map<string, string>();
  readonly #slots = new Map<number, Slot>();
  #parked: Promise<Parked[]> | undefined;
  #history: Promise<Commit[]> | undefined;
  #tracksBacklog: Promise<boolean> | undefined;

  constructor(store: BacklogStore, run: RunFacts, emit: (event: EventBody) => void) {
    const checkout = requireCheckout(store.paths);
    this.store = store;
    this.paths = store.paths;
    this.top = checkout.top;
    this.gitDir = checkout.gitDir;
    this.commonDir = checkout.commonDir;
    this.run = run;
    this.emit = emit;
    this.hooks = hookFinder(checkout);
  }

  slot(index: number): Slot {
    const slot = this.#slots.get(index) ?? new Slot(this, index);
    this.#slots.set(index, slot);
    return slot;
  }

  /** Waits for effects that have been aborted to come to an end. */
  async slotsAreIdle(): Promise<void> {
    await Promise.all([...this.#slots.values()].map((slot) => slot.inTurn(() => {})));
  }

  /** The slots that hold an item, be it of this run or of one that crashed. */
  occupiedSlots(): Slot[] {
    return recordedSlots(this).map((record) => this.slot(record.slot));
  }

  /** Read once, until the run changes it. Only the runner parks work. */
  allParkedWork(): Promise<Parked[]> {
    this.#parked ??= allParked(this.paths);
    return this.#parked;
  }

  /** An item's parked work, oldest first. */
  async parkedWork(itemId: string): Promise<Parked[]> {
    return (await this.allParkedWork()).filter((parked) => parked.itemId === itemId);
  }

  parkedWorkChanged(): void {
    this.#parked = undefined;
  }

  /** The commit of an item that has landed, if it is among the branch's latest. */
  async commitOf(itemId: string): Promise<string | undefined> {
    const landed = this.landed.get(itemId);
    if (landed !== undefined) return landed;
    this.#history ??= commitsIn(this.top, `--max-count=${HISTORY_DEPTH}`);
    const item = { backlog: this.paths.name, itemId };
    return (await this.#history).findLast(({ message }) => isCommitOf(message, item))?.sha;
  }

  tracksBacklog(): Promise<boolean> {
    const check = ["check-ignore", "--quiet", "--", this.nameOf(this.paths.backlog)];
    this.#tracksBacklog ??= tryGit(this.top, check).then((ignored) => !ignored.ok);
    return this.#tracksBacklog;
  }

  /** A file of the checkout as git names it. */
  nameOf(file: string): string {
    return path.relative(this.top, file);
  }

  notice(message: string, itemId?: string, level: "info" | "warning" = "info"): void {
    this.emit({ type: "notice", level, message, itemId });
  }
}
