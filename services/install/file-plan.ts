import { lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { ifPresent, remove, writeAtomic, isInside } from "../system/files.ts";

export interface InstallAction {
  /** Relative to the project. */
  file: string;
  action: "created" | "updated" | "merged" | "removed" | "skipped";
  detail: string;
}

/** A file's bytes as Latin-1, which loses none of them, or `undefined` for no file. */
export type Bytes = string | undefined;

export function bytesOf(text: string): string {
  return Buffer.from(text).toString("latin1");
}

/** Changes to a project's files, worked out in full before any is written. */
export class FilePlan {
  readonly actions: InstallAction[] = [];
  readonly warnings: string[] = [];
  readonly projectPath: string;
  readonly #boundary: string;
  readonly #changed = new Map<string, Bytes>();

  /** A link is followed only as far as `boundary`: past it lies a file that other projects share. */
  constructor(projectPath: string, boundary = projectPath) {
    this.projectPath = projectPath;
    this.#boundary = boundary;
  }

  /** The file as it will be after the changes so far. */
  read(file: string): Bytes {
    const target = this.target(file);
    return this.#changed.has(target)
      ? this.#changed.get(target)
      : ifPresent(() => readFileSync(target, "latin1"));
  }

  /** `changedAs` names a change to a file that was there and stays. */
  edit(
    file: string,
    detail: string,
    change: (before: Bytes) => Bytes,
    changedAs: "updated" | "merged" = "updated",
  ): void {
    const obstacle = this.#obstacle(file);
    if (obstacle) {
      this.warnings.push(`${file} was left alone, because it ${obstacle}.`);
      return;
    }
    const before = this.read(file);
    const after = change(before);
    if (after === before) {
      if (before !== undefined) this.actions.push({ file, action: "skipped", detail });
      return;
    }
    this.#changed.set(this.target(file), after);
    const action = before === undefined ? "created" : after === undefined ? "removed" : changedAs;
    this.actions.push({ file, action, detail });
  }

  hasChanges(): boolean {
    return this.#changed.size > 0;
  }

  apply(): void {
    for (const [file, bytes] of this.#changed) {
      const mode = statSync(file, { throwIfNoEntry: false })?.mode;
      if (bytes === undefined) remove(file);
      else writeAtomic(file, Buffer.from(bytes, "latin1"), { mode });
    }
  }

  /** Where a name really leads, even through a link to a file that is yet to be made. */
  target(file: string): string {
    const named = path.resolve(this.projectPath, file);
    const resolved = ifPresent(() => realpathSync(named)) ?? named;
    const isLink = lstatSync(resolved, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? path.resolve(path.dirname(resolved), readlinkSync(resolved)) : resolved;
  }

  #obstacle(file: string): string | undefined {
    const target = this.target(file);
    if (!isInside(this.#boundary, target)) return `links to ${target}, outside the project`;
    if (statSync(target, { throwIfNoEntry: false })?.isDirectory()) return "is a folder";
    return this.read(file)?.includes("\0") ? "is UTF-16 or binary. Save it as UTF-8" : undefined;
  }
}
