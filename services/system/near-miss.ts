/** What people and agents write, by the value that they mean. */
const SYNONYMS: Record<string, string> = {
  pending: "todo open new ready queued planned notstarted backlog",
  in_progress: "doing wip active started running",
  done: "complete completed finished closed resolved passed",
  blocked: "stuck waiting onhold failed needshuman deferred",
  feature: "feat enhancement story task",
  bugfix: "fix hotfix",
  bug: "defect",
  refactor: "refactoring cleanup perf",
  chore: "doc docs documentation build ci config setup infra maintenance",
  test: "tests testing",
  1: "0 p0 p1 critical urgent highest high",
  2: "p2 medium normal",
  3: "p3 low",
  4: "5 p4 lowest",
};

/** Whether two words differ only in case and punctuation, as `depends_on` and `dependsOn` do. */
export function sameWord(first: string, second: string): boolean {
  return bare(first) === bare(second);
}

/** The allowed value that `given` most likely stands for. */
export function meantValue<T>(given: string, allowed: readonly T[]): T | undefined {
  const isSynonym = (value: T) => SYNONYMS[String(value)]?.split(" ").includes(bare(given));
  return allowed.find((value) => sameWord(String(value), given)) ?? allowed.find(isSynonym);
}

function bare(word: string): string {
  return word.toLowerCase().replace(/(?<=.)[\s_-]+|^\s+/g, "");
}
