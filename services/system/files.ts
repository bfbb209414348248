import * as fs from "node:fs";
import path from "node:path";
import { hasCode, messageOf, RaufError } from "../../schemas/error.ts";

/** Runs a file operation, and gives `undefined` if the file is not there. */
export function ifPresent<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}

/** A file's text without its byte-order mark, or `undefined` if it is not there. */
export function readText(file: string): string | undefined {
  return ifPresent(() => new TextDecoder().decode(fs.readFileSync(file)));
}

export function listDirectory(directory: string): string[] {
  return ifPresent(() => fs.readdirSync(directory)) ?? [];
}

export function isInside(folder: string, file: string): boolean {
  return file === folder || file.startsWith(path.join(folder, path.sep));
}

export function remove(file: string): void {
  fs.rmSync(file, { force: true, recursive: true });
}

/** A value that changes whenever the file does. */
export function fingerprint(file: string): string {
  const stat = fs.statSync(file, { bigint: true, throwIfNoEntry: false });
  return stat ? `${stat.ino}:${stat.size}:${stat.mtimeNs}:${stat.ctimeNs}` : "missing";
}

type Content = string | Buffer;

interface WriteOptions {
  /** Off for files that only need to survive the death of a process, not of the machine. */
  sync?: boolean;
  mode?: number;
}

/** Replaces a file so that a reader, or a crash, sees the old content or the new and nothing else. */
export function writeAtomic(file: string, content: Content, options: WriteOptions = {}): void {
  const temporary = `${file}.${process.pid}.rauf-tmp`;
  try {
    writeInPlace(temporary, content, options);
    fs.renameSync(temporary, file);
  } catch (error) {
    ifPresent(() => fs.unlinkSync(temporary));
    throw writeFailure(file, error);
  }
}

export function writeInPlace(file: string, content: Content, options: WriteOptions) {
  const descriptor = openCreatingFolders(file, "w", options.mode);
  try {
    fs.writeFileSync(descriptor, content);
    if (options.sync ?? true) fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function openCreatingFolders(file: string, flags: string, mode?: number): number {
  const open = () => fs.openSync(file, flags, mode);
  const descriptor = ifPresent(open);
  if (descriptor !== undefined) return descriptor;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  return open();
}

export function writeFailure(file: string, error: unknown): RaufError {
  return new RaufError(
    "IO_ERROR",
    `Could not write ${file}: ${messageOf(error)}. Check the free space and the permissions, then try again.`,
    { file },
  );
}

/** Deletes all but the `keep` entries of a folder whose names sort last. */
export function keepNewest(directory: string, keep: number): void {
  for (const name of listDirectory(directory).toSorted().slice(0, -keep)) {
    remove(path.join(directory, name));
  }
}

/** The present time as a file name that sorts by age. */
export function timeName(time = new Date()): string {
  return time.toISOString().replace(/[:.]/g, "-");
}
