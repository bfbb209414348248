import type { Item } from "../../schemas/backlog.ts";
import { firstCompletion } from "../../schemas/item-facts.ts";
import { fieldsOf, tryGit } from "../git/git.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { itemIdIn } from "./trailers.ts";

const DAY_MS = 86_400_000;
/** History is read back to the first done item, and at least this far. */
const LEAST_HISTORY_MS = 90 * DAY_MS;
const REVERTS = /^This reverts commit ([\da-f]{7,})/gm;

interface LoggedCommit {
  sha: string;
  /** When it was authored, to the second. A rebase keeps that. */
  time: number;
  /** The revision by which git came to it. */
  source: string;
  message: string;
}

/** A commit with which an item landed. */
export interface ItemCommit extends LoggedCommit {
  itemId: string;
  revertedBy?: LoggedCommit;
}

/** The newest commit that the checkout's branch has for each of these items, by item id. */
export async function findCommits(
  paths: BacklogPaths,
  items: Item[],
): Promise<Map<string, string>> {
  const wanted = new Set(items.map(({ id }) => id));
  const commits = await readItemCommits(paths, items);
  return new Map(commits.flatMap(({ itemId, sha }) => (wanted.has(itemId) ? [[itemId, sha]] : [])));
}

/** This backlog's commits among the revisions, oldest first, as far back as these items need. */
export async function readItemCommits(
  paths: BacklogPaths,
  items: Item[],
  revisions = ["HEAD"],
): Promise<ItemCommit[]> {
  if (!paths.checkout || items.length === 0) return [];
  const since = Math.min(firstCompletion(items) - DAY_MS, Date.now() - LEAST_HISTORY_MS);
  const { stdout } = await tryGit(paths.checkout.top, [
    ...["log", "--no-show-signature", "-z", "--reverse", "--date-order", "--format=%H %at %S%n%B"],
    ...[
      "--grep=^Rauf-Item: ",
      "--grep=^This reverts commit ",
      `--since=${new Date(since).toISOString()}`,
    ],
    ...revisions,
    "--",
  ]);
  const commits = fieldsOf(stdout).map((entry): LoggedCommit => {
    const [, sha = "", seconds, source = "", message = ""] =
      /^(\S+) (\d*) (.*)\n([^]*)/.exec(entry) ?? [];
    return { sha, time: Number(seconds) * 1000, source, message };
  });
  return withReverts(commits, paths.name);
}

export function isRevert(message: string): boolean {
  return message.search(REVERTS) >= 0;
}

/** People replace a backlog and start again from 001, so an id alone does not name an item. */
export function isCommitOf(item: Item, commit: ItemCommit): boolean {
  const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return (
    commit.itemId === item.id &&
    (completes(commit, item) ||
      item.rework?.some((entry) => entry.commit === commit.sha) ||
      letters(commit.message).includes(letters(item.title)))
  );
}

/** Whether the item was marked as done by this commit's landing, and not by hand. */
export function completes({ time }: ItemCommit, { completedAt }: Item): boolean {
  const later = time - Date.parse(completedAt ?? "");
  return later > -1000 && later < 60_000;
}

function withReverts(commits: LoggedCommit[], backlog: string): ItemCommit[] {
  const landings: ItemCommit[] = [];
  /** Each commit that has put an item's change on the branch, or taken it off. */
  const steps: { commit: LoggedCommit; landing: ItemCommit; undoes: boolean }[] = [];
  for (const commit of commits) {
    const { message } = commit;
    // A squash merge quotes the messages of all that it merged.
    if ((message.match(/^Rauf-Item: /gm) ?? []).length > 1) continue;
    const itemId = itemIdIn(message, backlog);
    if (!isRevert(message) && itemId !== undefined) {
      const landing = { ...commit, itemId };
      landings.push(landing);
      steps.push({ commit, landing, undoes: false });
    }
    for (const [, sha = ""] of message.matchAll(REVERTS)) {
      // After a rebase the hash is another, but git has quoted the subject, and rauf has named the item.
      const step =
        steps.findLast((one) => one.commit.sha.startsWith(sha)) ??
        steps.findLast((one) =>
          message.startsWith(`Revert "${one.commit.message.split("\n", 1).join()}"`),
        ) ??
        steps.findLast(
          ({ landing, undoes }) => landing.itemId === itemId && !undoes && !landing.revertedBy,
        );
      if (!step) continue;
      step.landing.revertedBy = step.undoes ? undefined : commit;
      steps.push({ commit, landing: step.landing, undoes: !step.undoes });
    }
  }
  return landings;
}
