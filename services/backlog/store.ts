import { copyFileSync, existsSync, linkSync, renameSync, statSync } from "node:fs";
import path from "node:path";
import { type Backlog, backlogSchema } from "../../schemas/backlog.ts";
import { compiledWhenBusy } from "../../schemas/compiled.ts";
import { messageOf, RaufError } from "../../schemas/error.ts";
import { shellWord } from "../../schemas/text.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { inspectLock } from "../store/run-lock.ts";
import { appendLogLine } from "../store/text-log.ts";
import { withLock } from "../process/file-lock.ts";
import {
  fingerprint,
  ifPresent,
  keepNewest,
  remove,
  timeName,
  writeAtomic,
} from "../system/files.ts";
import { formatJson, readJsonFile, readOwnJson } from "../system/json-file.ts";
import { createMutex } from "../system/mutex.ts";
import { acceptDirectEdit } from "./direct-edit.ts";

const REJECTED_FILES_KEPT = 20;
const schemaFor = compiledWhenBusy(backlogSchema);

interface Reading {
  backlog: Backlog;
  /** The changes in the file that a run does not accept. */
  rejected: string[];
  /** Whether the file and the run's copy say different things. */
  diverged: boolean;
}

/**
 * One backlog file. From the start of a run to its orderly end there is also a copy under the git
 * directory. While the run lives, that copy decides every status. Treat what it returns as immutable.
 */
export class BacklogStore {
  readonly paths: BacklogPaths;
  /** How often it has found the files changed by someone else. */
  loads = 0;
  readonly #copy: string;
  readonly #report: (message: string) => void;
  readonly #inTurn = createMutex();
  #cached: { fingerprints: string; reading: Reading } | undefined;

  constructor(paths: BacklogPaths, report = (message: string) => appendLogLine(paths, message)) {
    this.paths = paths;
    this.#copy = paths.runsBacklog;
    this.#report = report;
  }

  read(): Backlog {
    return this.#read().backlog;
  }

  /** The backlog as it was before rauf last wrote it. */
  readBackup(): Backlog {
    const backup = readJsonFile(this.paths.backup, backlogSchema);
    if (backup) return backup;
    throw new RaufError(
      "FILE_NOT_FOUND",
      `There is no ${this.paths.backup}, because rauf has not changed this backlog yet. Look for an earlier version with git log.`,
    );
  }

  /** Applies a change under the lock. Return the backlog that was given to change nothing. */
  update(change: (backlog: Backlog) => Backlog): Promise<Backlog> {
    return this.#locked(() => {
      const { backlog, diverged } = this.#readAndReport();
      const changed = change(backlog);
      if (changed !== backlog || diverged) this.#write(changed);
      return changed;
    });
  }

  /** Replaces the whole backlog, which may be missing or unreadable. */
  replace(backlog: Backlog): Promise<void> {
    return this.#locked(() => this.#write(backlog));
  }

  /** Whether a run, live or crashed, owns the statuses. */
  isGuarded(): boolean {
    return existsSync(this.#copy);
  }

  beginGuarding(): Promise<void> {
    return this.#locked(() => {
      if (this.isGuarded()) return;
      const version = fingerprint(this.paths.backlog);
      const reading = this.#read();
      writeAtomic(this.#copy, formatJson(reading.backlog));
      if (fingerprint(this.paths.backlog) === version) this.#remember(reading);
    });
  }

  /** For the runner that follows a crash, before it takes the run lock: what the user has made of the file since stands. */
  adoptFile(): Promise<void> {
    return this.#locked(() => {
      if (this.isGuarded() && !inspectLock(this.paths).alive) this.#write(this.read());
    });
  }

  async endGuarding(): Promise<void> {
    await this.update((backlog) => backlog);
    await this.#locked(() => remove(this.#copy));
  }

  #locked<T>(task: () => T | Promise<T>): Promise<T> {
    return this.#inTurn(() => withLock(this.paths.backlogLock, task));
  }

  #read(): Reading {
    const fingerprints = this.#fingerprints();
    if (this.#cached?.fingerprints !== fingerprints) {
      this.#cached = { fingerprints, reading: this.#load() };
      this.loads++;
    }
    return this.#cached.reading;
  }

  #load(): Reading {
    const trusted = readOwnJson(this.#copy, schemaOf(this.#copy));
    if (!trusted) return { backlog: this.#parseFile(), rejected: [], diverged: false };
    try {
      const backlog = this.#parseFile();
      return inspectLock(this.paths).alive
        ? acceptDirectEdit(trusted, backlog)
        : { backlog, rejected: [], diverged: false };
    } catch (error) {
      if (!(error instanceof RaufError)) throw error;
      const problem = error.code === "FILE_NOT_FOUND" ? "the file was deleted" : messageOf(error);
      return { backlog: trusted, rejected: [problem], diverged: true };
    }
  }

  #parseFile(): Backlog {
    const backlog = readJsonFile(this.paths.backlog, schemaOf(this.paths.backlog));
    if (backlog) return backlog;
    const next = existsSync(this.paths.marker)
      ? "Check --backlog, or create the file."
      : `Run: rauf install ${shellWord(this.paths.projectPath)}`;
    throw new RaufError("FILE_NOT_FOUND", `There is no backlog at ${this.paths.backlog}. ${next}`);
  }

  #readAndReport(): Reading {
    const reading = this.#read();
    if (reading.rejected.length === 0) return reading;
    const folder = this.paths.rejectedEdits;
    const saved = path.join(folder, `${timeName()}.json`);
    const exists = existsSync(this.paths.backlog);
    if (exists) {
      writeAtomic(saved, "", { sync: false });
      copyFileSync(this.paths.backlog, saved);
      keepNewest(folder, REJECTED_FILES_KEPT);
    }
    const where = exists ? ` The edited file is saved as ${saved}` : "";
    this.#report(
      `Undid a direct edit of the backlog: ${reading.rejected.slice(0, 5).join("; ")}.${where}`,
    );
    return reading;
  }

  #write(backlog: Backlog): void {
    const content = formatJson(backlog);
    this.#keepBackup();
    writeAtomic(this.paths.backlog, content);
    // After a crash or a power cut the file decides, so it is written first.
    if (this.isGuarded()) writeAtomic(this.#copy, content, { sync: false });
    this.#remember({ backlog, rejected: [], diverged: false });
  }

  /** The file is replaced and never written in place, so a second name for it is a backup. */
  #keepBackup(): void {
    const temporary = `${this.paths.backup}.rauf-tmp`;
    remove(temporary);
    ifPresent(() => {
      linkSync(this.paths.backlog, temporary);
      renameSync(temporary, this.paths.backup);
    });
  }

  #remember(reading: Reading): void {
    this.#cached = { fingerprints: this.#fingerprints(), reading };
  }

  #fingerprints(): string {
    return `${fingerprint(this.paths.backlog)} ${fingerprint(this.#copy)}`;
  }
}

function schemaOf(file: string) {
  return schemaFor(statSync(file, { throwIfNoEntry: false })?.size ?? 0);
}
