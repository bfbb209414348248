import * as z from "zod";
import { PRIORITIES } from "../../../schemas/item-values.ts";
import { meantValue } from "../../system/near-miss.ts";
import { checkboxesOf } from "./checklist.ts";
import { type Entry, typeAmong } from "./entry.ts";

/** The output of `gh issue list --json number,title,body,labels,state`. */
export const issuesSchema = z.array(
  z.looseObject({
    number: z.int(),
    title: z.string().min(1),
    body: z.string().nullish(),
    state: z.string().optional(),
    labels: z.array(z.looseObject({ name: z.string() })).optional(),
  }),
);

const DEPENDENCY_PHRASE = /\b(?:depends on|blocked by|requires):?((?:[ \t,]*(?:and +)?#\d+)+)/gi;

export function entriesFromIssues(issues: z.infer<typeof issuesSchema>): Entry[] {
  const listed = new Set(issues.map(({ number }) => `#${number}`));
  const oldestFirst = issues.toSorted((first, second) => first.number - second.number);
  return oldestFirst.map(({ number, title, body, state, labels = [] }) => {
    const description = (body ?? "").replaceAll("\r\n", "\n").trim();
    // Such as `bug`, `type: bug` and `priority/high`.
    const words = labels.map(({ name }) => name.replace(/^(type|kind|priority)\W+/i, ""));
    const named = [...description.matchAll(DEPENDENCY_PHRASE)].flatMap(
      ([phrase]) => phrase.match(/#\d+/g) ?? [],
    );
    return {
      label: `#${number}`,
      title,
      type: typeAmong(words),
      priority: words.map((word) => meantValue(word, PRIORITIES)).find(Boolean),
      description,
      acceptanceCriteria: checkboxesOf(description),
      // gh lists open issues only, so one that is not listed is taken to be closed.
      dependsOn: named.filter((issue) => listed.has(issue) && issue !== `#${number}`),
      notes: `From GitHub issue #${number}`,
      finished: state?.toLowerCase() === "closed",
    };
  });
}
