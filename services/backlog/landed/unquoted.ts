// Gitea's squash merge quotes no message, so its items have to be found in another way.
import { tryGit } from "../../git/git.ts";
import { ownPaths } from "../../store/own-paths.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { reopenedBy } from "./committed-backlog.ts";
import {
  type FindUnquoted,
  isRevert,
  type ItemCommit,
  type LoggedCommit,
  revertedShas,
} from "./reverts.ts";
import { squashReader } from "./squashed.ts";

/** A committed backlog is taken back with the squash. Without one, the items' own commits must tell. */
export function unquotedFinder(
  paths: BacklogPaths,
  commits: LoggedCommit[],
  readOffBranch: () => Promise<ItemCommit[]>,
): FindUnquoted {
  const reverts = commits.filter(({ message }) => isRevert(message));
  const reopened = reopenedBy(
    paths,
    reverts.map(({ sha }) => sha),
  );
  let byFiles: ((squash: string) => ItemCommit[]) | undefined;

  async function openByFiles() {
    const backlog = `HEAD:${ownPaths(paths).backlog}`;
    const isCommitted = (await tryGit(paths.projectPath, ["cat-file", "-e", backlog])).ok;
    const offBranch = isCommitted ? [] : await readOffBranch();
    const squashes = reverts.flatMap(({ message }) => revertedShas(message));
    return offBranch.length > 0 ? squashReader(paths, squashes, offBranch) : () => [];
  }

  return async (sha, revert) => {
    const items = await reopened(revert.sha);
    if (items.length === 0) return (byFiles ??= await openByFiles())(sha);
    return items.map(({ id, title, completedAt }) => {
      const time = Date.parse(completedAt ?? "");
      return { sha, time, source: revert.source, message: title, itemId: id, isSquash: true };
    });
  };
}
