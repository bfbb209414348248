import type { Output } from "../frame/output.ts";
import { type Args, allFlagsOf, findFlag, nextWords, spellings } from "../frame/verb.ts";
import { VERBS } from "../verbs/all.ts";
import type * as verbs from "../verbs/settings.ts";

export default function complete({ line }: Args<typeof verbs.complete>, out: Output): number {
  const typed = line.trimStart().split(/\s+/).slice(1);
  const partial = typed.pop() ?? "";
  for (const offer of offers(typed, partial)) if (offer.startsWith(partial)) out.print(offer);
  return 0;
}

function offers(typed: string[], partial: string): string[] {
  const words = typed.filter((word) => !word.startsWith("-")).join(" ");
  const verb = VERBS.find(({ name }) => `${words} `.startsWith(`${name} `));
  const before = findFlag(verb, typed.at(-1) ?? "");
  if (before?.operands.length) return before.choices?.map(String) ?? [];
  if (partial.startsWith("-")) {
    return Object.entries(allFlagsOf(verb)).flatMap(([key, flag]) => spellings(key, flag));
  }
  if (!verb) return nextWords(VERBS, words);
  return Object.values(verb.positionals ?? {}).flatMap(({ choices = [] }) => choices);
}
