import { closeSync, fstatSync, openSync, statSync } from "node:fs";
import { ifPresent } from "../system/files.ts";
import { fileChanges } from "./file-changes.ts";
import { readBlock, splitBlock } from "./lines.ts";

export interface FollowOptions {
  /** Where to start in the file that is there now. A later file is read from its beginning. */
  from?: (descriptor: number) => number;
  /** See `splitBlock`. */
  only?: RegExp;
  signal?: AbortSignal;
  /** Ends with the file's writer, whose lock lies beside it. Without this, only `signal` ends it. */
  writer?: { lock: string; isAlive(): boolean };
}

export interface LineBatch {
  lines: string[];
  /** Another file has taken the name. This batch is empty, and the new file's lines come next. */
  replaced?: true;
  /** Everything written so far has been given. Such an empty batch comes at least once a second. */
  caughtUp?: true;
}

/** `tail -F`: every whole line once, in order, with no more than a block in memory. */
export async function* followLines(
  file: string,
  { from, only, signal, writer }: FollowOptions = {},
): AsyncGenerator<LineBatch> {
  const open = () => ifPresent(() => openSync(file, "r"));
  let descriptor = open();
  try {
    let offset = descriptor === undefined ? 0 : (from?.(descriptor) ?? 0);
    for await (const _change of fileChanges(file, signal, writer && [writer.lock])) {
      const finished = writer?.isAlive() === false;
      while ((descriptor ??= open()) !== undefined) {
        // Asked before reading, so that the last lines of a file that was renamed away are not lost.
        const replaced = isReplaced(file, descriptor, offset);
        for (let block; (block = readBlock(descriptor, offset)).length > 0;) {
          if (signal?.aborted) return;
          offset += block.length;
          yield { lines: splitBlock(block, only) };
        }
        if (!replaced) break;
        closeSync(descriptor);
        descriptor = undefined;
        offset = 0;
        yield { lines: [], replaced };
      }
      yield { lines: [], caughtUp: true };
      if (finished) return;
    }
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function isReplaced(file: string, descriptor: number, offset: number): boolean {
  const named = statSync(file, { throwIfNoEntry: false });
  return named !== undefined && (named.ino !== fstatSync(descriptor).ino || named.size < offset);
}
