import { oneLine, someOf } from "../../../schemas/text.ts";
import { groupBy } from "../../system/group-by.ts";
import { isTestFile, TEST_NAME } from "../file-kinds.ts";
import type { Diff } from "../tree/diff.ts";
import { pairTests } from "./pair-tests.ts";
import { removedCode } from "./removed-code.ts";
import { type TestCase, testCasesIn, wholeFile } from "./test-cases.ts";
import type { Weakening } from "./weakened-tests.ts";

const ASSERTION = /\b(?:assert|expect\b|exit 1)/i;
/** Makes a JavaScript runner pass over the file's other tests. */
const FOCUS =
  /^[ \t]*(?:(?:it|test|describe|context|suite)(?:\.\w+)*\.only\b|f(?:it|describe)\(["'`])/m;

/** Finds the tests that ran before the work, and are gone or skipped after it. */
export async function lostTests(diff: Diff): Promise<Weakening[]> {
  // Rust's unit tests stand in the files that they test.
  const files = diff.changed.filter((file) => isTestFile(file) || file.endsWith(".rs"));
  const [before, after] = await Promise.all([diff.before.read(files), diff.after.read(files)]);
  const pairs = pairTests(casesOf(before, after), casesOf(after, before));
  const gone = pairs.flatMap(({ old, now }) => (now ? [] : old));
  const skipped = pairs.flatMap(({ old, now }) => (now && now.skips > old.skips ? old : []));
  const testsRemovedCode = gone.length > 0 ? await removedCode(diff) : () => false;

  const removed = [...groupBy(gone, ({ file }) => file)].map(([file, tests]): Weakening => {
    const isDeleted = !after.has(file);
    // Some tests in the file of a removed feature seldom name it.
    const ordinary = tests.filter(testsRemovedCode).length >= tests.length / (isDeleted ? 2 : 1);
    const fact = isDeleted ? "was deleted" : `no longer has ${namesOf(tests)}`;
    return { file, ordinary, fact: ordinary ? `${fact} (the tested code is gone too)` : fact };
  });
  const focused = [...before].filter(
    ([file, text]) => !FOCUS.test(text) && FOCUS.test(after.get(file) ?? ""),
  );
  return [
    ...removed,
    ...[...groupBy(skipped, ({ file }) => file)].map(([file, tests]) => ({
      file,
      fact: `now skips ${namesOf(tests)}`,
    })),
    ...focused.map(([file]) => ({ file, fact: "now runs only some of its tests" })),
  ];
}

/** A file in which no test is found counts as one, if it comes or goes as a whole. */
function casesOf(side: Map<string, string>, otherSide: Map<string, string>): TestCase[] {
  return [...side].flatMap(([file, text]) => {
    const cases = testCasesIn(file, text);
    const isTest =
      isTestFile(file) && (TEST_NAME.test(file) || file.endsWith(".sh") || ASSERTION.test(text));
    return cases.length === 0 && isTest && !otherSide.has(file) ? wholeFile(file, text) : cases;
  });
}

function namesOf(tests: TestCase[]): string {
  const names = tests.map(({ name }) => `"${oneLine(name, 80)}"`);
  return `the test${names.length === 1 ? "" : "s"} ${someOf(names, 3)}`;
}
