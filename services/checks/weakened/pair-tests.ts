import { groupBy } from "../../system/group-by.ts";
import { TEST_NAME } from "../file-kinds.ts";
import type { TestCase } from "./test-cases.ts";

/** How much of a test must be in another, for that to be the same test under a new name. */
const SHARE = 0.6;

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
  const added = [...unpaired].map((test) => ({ test, phrases: phrasesOf(test) }));
  const renamed = (old: TestCase) => {
    const own = [...phrasesOf(old)];
    return added.find(
      ({ test, phrases }) =>
        isFound(old, test) && own.filter((each) => phrases.has(each)).length >= own.length * SHARE,
    )?.test;
  };
  return before.map((old) => ({ old, now: partners.get(old) ?? renamed(old) }));
}

/** A runner that found a file by its name does not find it under another kind of name. */
function isFound(old: TestCase, now: TestCase): boolean {
  return TEST_NAME.test(now.file) || !TEST_NAME.test(old.file);
}

/** Each word with the one that follows it. */
function phrasesOf({ text }: TestCase): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  return new Set(words.map((word, index) => `${word} ${words[index + 1]}`));
}
