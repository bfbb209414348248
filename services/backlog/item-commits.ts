import type { Item } from "../../schemas/backlog.ts";
import { firstCompletion } from "../../schemas/item-facts.ts";
import { fieldsOf, tryGit } from "../git/git.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { type ItemCommit, type LoggedCommit, withReverts } from "./landed/reverts.ts";
import { unquotedFinder } from "./landed/unquoted.ts";

const DAY_MS = 86_400_000;
/** History is read back to the first done item, and at least this far. */
const LEAST_HISTORY_MS = 90 * DAY_MS;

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
export async function readItemCommits(paths: BacklogPaths, items: Item[], revisions?: string[]) {
  return withoutSquashes(await withReverts(await readLog(paths, items, revisions), paths));
}

/** The same, and each squash merge that was ever reverted, once for each item in it. */
export async function readCommitsAndSquashes(paths: BacklogPaths, items: Item[]) {
  const commits = await readLog(paths, items);
  const readOffBranch = () =>
    readItemCommits(paths, items, ["--branches", "--remotes", "--reflog", "^HEAD"]);
  return withReverts(commits, paths, unquotedFinder(paths, commits, readOffBranch));
}

async function readLog(paths: BacklogPaths, items: Item[], revisions = ["HEAD"]) {
  if (!paths.checkout) return [];
  const since = Math.min(firstCompletion(items) - DAY_MS, Date.now() - LEAST_HISTORY_MS);
  const log = [
    ...["log", "--no-show-signature", "-z", "--reverse", "--date-order", "--format=%H %at %S%n%B"],
    ...["--basic-regexp", "--grep=^ *Rauf-Item: ", "--grep=^This reverts commit "],
    `--since=${new Date(since).toISOString()}`,
    ...revisions,
    "--",
  ];
  // Into a pipe, git would otherwise write each commit by itself.
  const { stdout } = await tryGit(paths.checkout.top, log, { env: { GIT_FLUSH: "0" } });
  return fieldsOf(stdout).map((entry): LoggedCommit => {
    const [, sha = "", seconds, source = "", message = ""] =
      /^(\S+) (\d*) (.*)\n([^]*)/.exec(entry) ?? [];
    return { sha, time: Number(seconds) * 1000, source, message };
  });
}

export function withoutSquashes(commits: ItemCommit[]): ItemCommit[] {
  return commits.filter(({ isSquash }) => !isSquash);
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
