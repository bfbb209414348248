import * as z from "zod";
import { ITEM_LIMIT_BYTES } from "../item-size.ts";
import { type EntryList, FINISHED, priorityAmong, typeAmong } from "./entry.ts";
import { boxesIn, isTicked, sectionsOf } from "./markdown.ts";

/** The output of `gh issue list --json number,title,body,labels,url,state`. */
export const issuesSchema = z.array(
  z.looseObject({
    number: z.int(),
    title: z.string().min(1),
    body: z.string().nullish(),
    url: z.url().optional(),
    state: z.string().optional(),
    labels: z.array(z.looseObject({ name: z.string() })).optional(),
  }),
);

export type Issue = z.infer<typeof issuesSchema>[number];

const REFERENCE = /https?:\/\/\S+?\/issues\/\d+|(?:[\w.-]+\/[\w.-]+)?#\d+/g;
const DEPENDENCY_PHRASE = new RegExp(
  String.raw`\b(?:depends on|blocked by|requires)((?:(?:[\s,:*&-]|and |issues? |\[[ x]\]){0,20}(?:${REFERENCE.source}))+)`,
  "gi",
);

// An issue template asks about the reporter, not about the work.
const TEMPLATE_HEADING =
  /code of conduct|terms|prerequisites|preflight|before (you )?(submit|post|open)|validations|confirmations?|acknowledg|contribut|operating system|platforms?$|browsers?$|affected|^(is there|are you|have you|would you|do you|did you|which|what) .*\?/i;
const TEMPLATE_BOX =
  /^\W*(yes\W+)?I\b[ '’]|code of conduct|contributing guide|existing issues|not a duplicate|as (a )?discussion/i;
/** A user story speaks in the first person too. */
const STORY_BOX =
  /^I (can (?!confirm|reproduce|help|submit)|see|get|receive|should|am (shown|sent|taken|redirected))/i;

export function readIssues(issues: Issue[]): EntryList {
  const oldestFirst = issues.toSorted((first, second) => first.number - second.number);
  const entries = oldestFirst.map(({ number, title, body, url, state, labels = [] }) => {
    const label = url ?? `#${number}`;
    const description = (body ?? "").replaceAll("\r\n", "\n").trim();
    // A longer body is refused later, and would take long to parse.
    const text = description.slice(0, ITEM_LIMIT_BYTES).replace(/<!--[^]*?(-->|$)/g, "");
    // Such as `bug`, `type: bug` and `priority/high`.
    const words = labels.map(({ name }) => name.replace(/^(type|kind|priority)\W+/i, ""));
    const named = [...text.matchAll(DEPENDENCY_PHRASE)].flatMap(
      ([phrase]) => phrase.match(REFERENCE) ?? [],
    );
    return {
      label,
      origin: `issue #${number}`,
      title,
      type: typeAmong(words),
      priority: priorityAmong(words),
      description,
      acceptanceCriteria: criteriaOf(text),
      dependsOn: named.map((other) => labelOf(other, url)).filter((other) => other !== label),
      leftOut: /^(closed|merged)$/i.test(state ?? "") ? FINISHED : undefined,
    };
  });
  return { entries, isTracker: true };
}

function criteriaOf(body: string): string[] {
  return sectionsOf(body).flatMap(({ heading, blocks }) => {
    const open = boxesIn(blocks).flatMap((box) => (isTicked(box) ? [] : box.title || []));
    if (/criteria|definition of done/i.test(heading)) return open;
    return TEMPLATE_HEADING.test(heading)
      ? []
      : open.filter((box) => STORY_BOX.test(box) || !TEMPLATE_BOX.test(box));
  });
}

/** The URL of an issue that the issue at `from` refers to as `#4` or `owner/name#4`. */
function labelOf(reference: string, from: string | undefined): string {
  const [repository, number] = reference.split("#");
  if (from === undefined || number === undefined) return reference;
  return new URL(repository ? `/${repository}/issues/${number}` : number, from).href;
}
