// yargs would read the text "-h is broken" as flags, and the answer "help" as a call for help. Such
// words pass through it behind a mark. No argument can hold a NUL, so the mark is never the user's.
const MARK = "\0";

export function isSpeltLikeFlag(word: string): boolean {
  return /^--?[a-z][\w.-]*(=|$)/i.test(word);
}

export function markText(word: string): string {
  const isText = word.startsWith("-") && word !== "--" && !isSpeltLikeFlag(word);
  return isText || word === "help" ? MARK + word : word;
}

export function unmarkText(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unmarkText);
  return typeof value === "string" ? value.replace(MARK, "") : value;
}
