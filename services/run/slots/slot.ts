import path from "node:path";
import { git, type GitOptions } from "../../git/git.ts";
import { AS_THE_RUN, moveRef } from "../../git/history.ts";
import { userDirectory } from "../../store/paths.ts";
import { remove, writeAtomic } from "../../system/files.ts";
import { createMutex } from "../../system/mutex.ts";
import { checksum } from "../../system/safe-name.ts";
import type { Place } from "./merge-queue.ts";
import type { Repository } from "./repository.ts";
import { readRecord, recordFile, type SlotRecord } from "./slot-record.ts";

/** Where one item at a time is worked on: the user's checkout, or a worktree of the pool. */
export class Slot {
  readonly repository: Repository;
  readonly index: number;
  /** Leaving a state aborts its effect but does not wait for it. The next effect has to. */
  readonly inTurn = createMutex();
  /** The tree that the index and the files are known to hold. */
  tree: string | undefined;
  /** Whether this run has had an item in it before. */
  wasUsed = false;
  place: Place | undefined;
  /** The files that conflict with what has landed, or is about to. */
  conflicts: string[] = [];
  /** A commit whose files a hook has changed. It lands as it is, if they pass. */
  amended: { commit: string; parent: string; tree: string } | undefined;
  /** What the last capture left alone, and the commit that has since been made of its tree. */
  seen: { at: number; tree: string; outside: string[]; commit?: string } | undefined;
  #record: SlotRecord | undefined;

  constructor(repository: Repository, index: number) {
    this.repository = repository;
    this.index = index;
    this.#record = readRecord(repository, index);
  }

  get occupied(): boolean {
    return this.#record !== undefined;
  }

  get record(): SlotRecord {
    if (!this.#record) throw new Error(`Slot ${this.index} holds no item.`);
    return this.#record;
  }

  get inPlace(): boolean {
    return this.#record?.inPlace ?? this.repository.run.options.parallel === undefined;
  }

  /** The top of the working tree. */
  get directory(): string {
    const { top } = this.repository;
    if (this.inPlace) return top;
    const pool = `${path.basename(top).replace(/[^\w.-]/g, "_")}-${checksum(top)}`;
    return path.join(userDirectory(), "worktrees", pool, String(this.index));
  }

  /** This slot's copy of a file or folder of the checkout. */
  locate(file: string): string {
    return path.join(this.directory, this.repository.nameOf(file));
  }

  /** What the agent, the verify command and the hooks are told. */
  environment(itemId = this.record.itemId): Record<string, string> {
    return { ...AS_THE_RUN, RAUF_ITEM_ID: itemId, RAUF_SLOT: String(this.index) };
  }

  git(args: string[], options?: GitOptions): Promise<string> {
    return git(this.directory, args, options);
  }

  /** Moves HEAD, and with it the run's branch if the slot is the checkout. No file changes. */
  moveHead(commit: string): Promise<void> {
    const ref = this.inPlace ? `refs/heads/${this.repository.run.branch}` : "HEAD";
    return moveRef(this.directory, ref, commit);
  }

  occupy(itemId: string, base: string, protectedPaths: string[]): void {
    const { paths, run } = this.repository;
    const project = this.repository.nameOf(paths.projectPath);
    const root = this.repository.nameOf(paths.root);
    this.seen = undefined;
    const record = {
      slot: this.index,
      backlog: { key: paths.key, project, root },
      branch: run.branch,
      itemId,
      inPlace: this.inPlace,
      base,
      protectedPaths,
      editing: false,
      agentMessages: [],
      merged: false,
    };
    // There is no work yet that a power cut could lose.
    this.#write(record, { sync: false });
  }

  save(change: Partial<SlotRecord>): void {
    this.#write({ ...this.record, ...change });
  }

  /** Gives up the place in the merge queue, so that nothing more is built on this work. */
  leaveQueue(): void {
    this.place?.settle();
    this.amended = undefined;
  }

  vacate(): void {
    this.leaveQueue();
    this.repository.queue.stopResolving(this);
    remove(recordFile(this.repository, this.index));
    this.#record = undefined;
    this.wasUsed = true;
    this.place = undefined;
    this.tree = undefined;
    this.conflicts = [];
  }

  #write(record: SlotRecord, options?: { sync: boolean }): void {
    writeAtomic(recordFile(this.repository, this.index), JSON.stringify(record), options);
    this.#record = record;
  }
}
