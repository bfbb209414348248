import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";

/** The item fields that the flags of both `add` and `edit` set. */
export function wordingOf(args: Args<typeof verbs.add> | Args<typeof verbs.edit>) {
  const { title, type, priority, description, dependsOn, notes, estimatedIterations } = args;
  const acceptanceCriteria = args.ac?.filter((criterion) => criterion.trim());
  return {
    title,
    type,
    priority,
    description,
    acceptanceCriteria,
    dependsOn,
    notes,
    estimatedIterations,
  };
}
