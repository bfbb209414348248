import { fstatSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { hasCode, messageOf, RaufError } from "../../schemas/error.ts";
import { ifPresent } from "./files.ts";

/** Six times a backlog of 10,000 items of 4 KB. */
const LIMIT_MB = 256;

/**
 * The text of a file that a person wrote, without its byte-order mark, or `undefined` if it is not
 * there. Bytes that are not UTF-8 are refused, because a rewrite would destroy them. The
 * file "-" is standard input.
 */
export function readUserText(file: string): string | undefined {
  try {
    return ifPresent(() => {
      assertWithinLimit(file, (file === "-" ? fstatSync(0) : statSync(file)).size);
      return new TextDecoder("utf-8", { fatal: true }).decode(
        readFileSync(file === "-" ? 0 : file),
      );
    });
  } catch (error) {
    if (error instanceof RaufError) throw error;
    const problem = hasCode(error, "ERR_ENCODING_INVALID_ENCODED_DATA")
      ? "it is not UTF-8 text. Save it again with the encoding UTF-8"
      : `${messageOf(error)}. Check that it is a file that you may read`;
    throw new RaufError("IO_ERROR", `Could not read ${file}: ${problem}.`, { file });
  }
}

/** The same for a file that the user has named, and that must therefore be there. */
export function requireUserText(file: string): string {
  const text = readUserText(file);
  if (text !== undefined) return text;
  throw new RaufError("FILE_NOT_FOUND", `There is no file ${path.resolve(file)}. Check its path.`);
}

function assertWithinLimit(file: string, bytes: number): void {
  if (bytes <= LIMIT_MB * 2 ** 20) return;
  throw new RaufError(
    "VALIDATION_ERROR",
    `${file} has ${Math.ceil(bytes / 2 ** 20)} MB, and rauf reads at most ${LIMIT_MB} MB. Split it.`,
    { file },
  );
}
