import type { Item } from "../../schemas/backlog.ts";
import type { ItemReport } from "../../schemas/report.ts";
import { oneLine } from "../../schemas/text.ts";
import { isCommitOf, withoutSquashes } from "../backlog/item-commits.ts";
import type { ItemCommit } from "../backlog/landed/reverts.ts";
import { fieldsOf, git } from "../git/git.ts";
import { pathTest } from "../git/status.ts";
import { ownPaths } from "../store/own-paths.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { groupBy } from "../system/group-by.ts";

type ReportedCommits = Pick<ItemReport, "commitSha" | "earlierCommits" | "files" | "summary">;

/** What the branch's commits say of each item. A rebase changes the hashes that the event logs have. */
export async function commitFacts(
  paths: BacklogPaths,
  items: Item[],
  all: ItemCommit[],
): Promise<(item: Item) => ReportedCommits> {
  const byItem = groupBy(withoutSquashes(all), ({ itemId }) => itemId);
  const commitsOf = (item: Item) =>
    (byItem.get(item.id) ?? []).filter((commit) => isCommitOf(item, commit));
  const filesOf = await changedFiles(paths, items.flatMap(commitsOf));
  return (item) => {
    const commits = commitsOf(item);
    const last = item.status === "done" ? commits.at(-1) : undefined;
    const earlier = commits.filter((commit) => commit !== last).map(({ sha }) => sha);
    const files = commits.flatMap(({ sha, revertedBy }) =>
      revertedBy ? [] : (filesOf.get(sha) ?? []),
    );
    const summary = /^Summary: (.*(?:\n .*)*)/m.exec(last?.message ?? "")?.[1];
    return {
      commitSha: last?.sha,
      earlierCommits: earlier.length > 0 ? earlier : undefined,
      files: last && [...new Set(files)],
      summary: summary && oneLine(summary),
    };
  };
}

async function changedFiles(
  paths: BacklogPaths,
  commits: ItemCommit[],
): Promise<Map<string, string[]>> {
  const files = new Map(commits.map(({ sha }) => [sha, new Array<string>()]));
  if (!paths.checkout || files.size === 0) return files;
  const input = `${[...files.keys()].join("\n")}\n`;
  const output = await git(
    paths.checkout.top,
    ["diff-tree", "--stdin", "-r", "--name-only", "-z"],
    { input },
  );
  const isOwn = pathTest(ownPaths(paths).all);
  let current: string[] = [];
  for (const field of fieldsOf(output)) {
    if (!files.has(field) && !isOwn(field)) current.push(field);
    current = files.get(field) ?? current;
  }
  return files;
}
