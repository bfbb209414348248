import path from "node:path";
import { CODE_FILE, isTestFile } from "../file-kinds.ts";
import type { Diff } from "../tree/diff.ts";
import type { TestCase } from "./test-cases.ts";

const DECLARED =
  /(?<=\b(?:function|class|def|func|fn|struct|enum|interface|export const) |^const |\bexports\.)\w{3,}/gm;
/** A name of several words, which two files seldom share by chance. */
const COMPOUND = /\b\w*(?:[a-z][A-Z]|[a-zA-Z]_[a-zA-Z])\w*/g;
const UNTELLING = /^(?:index|main|mod|lib|__init__|utils?)$/;

/** Gives a function that says whether a test uses a name or a file that the work removed. */
export async function removedCode(diff: Diff): Promise<(test: TestCase) => boolean> {
  const files = diff.changed.filter((file) => CODE_FILE.test(file) && !isTestFile(file));
  const [before, after] = await Promise.all([diff.before.read(files), diff.after.read(files)]);
  const remaining = new Set([...after].flatMap(([file, text]) => [stemOf(file), ...wordsOf(text)]));
  const removed = new Set(
    [...before]
      .flatMap(([file, text]) => [
        // Rust's tests stand at the end of the code, and must not explain their own removal.
        ...namesIn(text.split(/#\[(?:cfg\(test\)|test)\]/)[0] ?? ""),
        ...(after.has(file) ? [] : [stemOf(file)]),
      ])
      .filter((name) => !remaining.has(name)),
  );
  return ({ file, text }) =>
    (before.has(file) && !after.has(file)) ||
    [stemOf(file), ...wordsOf(text), ...(text.match(/[\w-]+/g) ?? [])].some((word) =>
      removed.has(word),
    );
}

function namesIn(code: string): string[] {
  return [...(code.match(DECLARED) ?? []), ...(code.match(COMPOUND) ?? [])];
}

function wordsOf(text: string): string[] {
  return [...new Set(text.match(/\w+/g))];
}

/** `parser` for `parser.ts`, `parser/index.ts` and `test_parser.py`. */
function stemOf(file: string): string {
  const stem = path.basename(file).replace(/^test_|(?:_test|_spec|Test)?\..*$/g, "");
  return UNTELLING.test(stem) ? path.basename(path.dirname(file)) : stem;
}
