import type { Item } from "../../schemas/backlog.ts";
import type { DiffView } from "../../schemas/dashboard.ts";
import type { BacklogStore } from "../backlog/store.ts";
import { readDiffs } from "../morning/diff.ts";
import { type ChangeToShow, findChanges, withoutOwnFiles } from "../morning/find-change.ts";
import { readDiffView } from "./read-diff.ts";

const SOURCES = {
  landed: "Landed",
  rejected: "Rejected",
  parked: "Parked",
  branch: "Branch",
} as const;

/** What `rauf diff` shows: the whole branch, or one change of an item, by default its last. */
export async function itemDiff(
  store: BacklogStore,
  item: Item | undefined,
  { revision, file }: { revision?: string; file?: string },
): Promise<DiffView | null> {
  const { paths } = store;
  if (!paths.checkout) return null;
  const changes: (ChangeToShow & { files?: string[] })[] = item
    ? await findChanges(paths, item)
    : await wholeBranch(store);
  const change = changes.find((other) => other.revision === revision) ?? changes.at(-1);
  if (!change) return null;
  const inFlight = change.source === "parked" && item?.status === "in_progress";
  const without = withoutOwnFiles(paths);
  const diff = await readDiffView(paths.checkout.top, [change.base, change.tree], {
    without,
    file,
  });
  return {
    ...diff,
    files: diff.files.filter(({ path }) => change.files?.includes(path) ?? true),
    source: inFlight ? "Staged" : SOURCES[change.source],
    revision: change.revision,
    revisions: changes.map((each) => each.revision),
  };
}

async function wholeBranch(store: BacklogStore) {
  return (await readDiffs(store)).map((diff) => {
    const [base = "", tree = ""] = diff.revision.split("..");
    return { ...diff, base, tree };
  });
}
