import { groupBy } from "../../system/group-by.ts";
import { TEST_NAME } from "../file-kinds.ts";
import type { TestCase } from "./test-cases.ts";

/** How much of a test must be in another, for that to be the same test under a new name. */
const SAME_BODY = 0.6;
const SAME_TITLE = 0.8;

/** Finds what became of each test: it stayed, moved to another file, was renamed, or is gone. */
export function pairTests(before: TestCase[], after: TestCase[]) {
  const partners = new Map<TestCase, TestCase>();
  const unpaired = new Set(after);
  const keys = [
    ({ file, name, text }: TestCase) => `${file}\0${name}\0${text.trim()}`,
    ({ file, name }: TestCase) => `${file}\0${name}`,
    ({ name }: TestCase) => name,
  ];
  for (const keyOf of keys) {
    const candidates = groupBy([...unpaired], keyOf);
    for (const old of before.filter((each) => !partners.has(each))) {
      const now = candidates
        .get(keyOf(old))
        ?.find((each) => unpaired.has(each) && isFound(old, each));
      if (!now) continue;
      partners.set(old, now);
      unpaired.delete(now);
    }
  }
  const added = [...unpaired].map(traitsOf);
  const renamed = (old: TestCase) => {
    const { body, title } = traitsOf(old);
    const isSame = (now: Traits) =>
      holds(now.body, body, SAME_BODY) ||
      (now.test.file === old.file && title.size > 2 && holds(now.title, title, SAME_TITLE));
    return added.find((now) => isFound(old, now.test) && isSame(now))?.test;
  };
  return before.map((old) => ({ old, now: partners.get(old) ?? renamed(old) }));
}

/** A runner that found a file by its name does not find it under another kind of name. */
function isFound(old: TestCase, now: TestCase): boolean {
  return TEST_NAME.test(now.file) || !TEST_NAME.test(old.file);
}

type Traits = ReturnType<typeof traitsOf>;

/** The words of a test's name, and the pairs of words in its text. */
function traitsOf(test: TestCase) {
  const words = wordsOf(test.text);
  const body = new Set(words.map((word, index) => `${word} ${words[index + 1]}`));
  return { test, body, title: new Set(wordsOf(test.name)) };
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

function holds(whole: Set<string>, part: Set<string>, share: number): boolean {
  let missing = 0;
  for (const each of part) {
    if (!whole.has(each)) missing += 1;
    if ((part.size - missing) / part.size < share) return false;
  }
  return part.size > 0;
}
