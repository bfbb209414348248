import path from "node:path";
import type { Item } from "../../../schemas/backlog.ts";
import { groupBy } from "../../system/group-by.ts";
import type { ImportedTask, EntryList } from "./entry.ts";
import { unwrap } from "./wording.ts";

/** Finds the item that an earlier import made of an entry, or of a tracker's issue by its id. */
export function earlierImports(items: Item[], { file = "standard input", isTracker }: EntryList) {
  const name = path.basename(file);
  const byExternalId = groupBy(items, ({ externalId }) => externalId);
  const byIssue = groupBy(
    items,
    (item) => /^From (?:GitHub )?issue #(\d+)$/.exec(originOf(item))?.[1],
  );
  const formerByTitle = groupBy(byExternalId.get(undefined) ?? [], ({ title }) => bare(title));

  /** An issue that came without its URL, then or now, is known by its number. */
  function sameIssue(id: string) {
    const number = /(?:^#|\/issues\/)(\d+)$/.exec(id)?.[1] ?? "";
    return byIssue.get(number)?.find(({ externalId = "" }) => !isUrl(id) || !isUrl(externalId));
  }

  /** Release 1.0 gave no external id, and noted only the file's name and the place in it. */
  function formerItem(entry: ImportedTask) {
    const candidates = (entry.formerItems ?? [entry]).flatMap(({ place, title }) => {
      const origin = place ? `From ${name}: ${place}` : `From ${name}`;
      const namesakes = formerByTitle.get(bare(title)) ?? [];
      return namesakes.filter((item) => `${originOf(item)}: `.startsWith(`${origin}: `));
    });
    // Every spec has a tasks.md, so there the text must agree too.
    const text = () => unwrap(entry.description ?? "");
    return candidates.find(
      ({ description }) => name !== "tasks.md" || text().includes(unwrap(firstLine(description))),
    );
  }

  return (externalId: string, entry?: ImportedTask): Item | undefined =>
    byExternalId.get(externalId)?.find((item) => isTracker || (entry && isAlike(item, entry))) ??
    sameIssue(externalId) ??
    (entry && formerItem(entry));
}

/** A plan that is written anew uses the old ids for other work. */
function isAlike(
  item: Item,
  { title, description, acceptanceCriteria = [] }: ImportedTask,
): boolean {
  if (item.title === title) return true;
  if (description) return item.description === description;
  return item.acceptanceCriteria.join("\n") === acceptanceCriteria.join("\n");
}

const firstLine = (text: string) => text.split("\n", 1)[0] ?? "";
const originOf = ({ notes = "" }: Item) => firstLine(notes);
const isUrl = (id: string) => id.includes("://");
/** Release 1.0 took a leading tag such as `[bug]` out of a title. */
const bare = (title: string) => title.replace(/^\[\w+\] +/, "");
