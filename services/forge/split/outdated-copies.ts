import { devNull } from "node:os";
import { revertedShas } from "../../backlog/landed/reverts.ts";
import { mergeOnto } from "../../git/merge.ts";
import { commitAside, treeOf } from "../../git/trees.ts";
import type { CommitToCarry } from "./carry.ts";

const TAKE_BACK = "Take back a commit that has since been changed or dropped";

/**
 * A part is never forced. So from the first copy whose original the user has amended or dropped,
 * its copies are reverted, and can be made again. `own` are the part's commits, oldest first.
 */
export async function takeBackOutdated(top: string, own: CommitToCarry[], group: CommitToCarry[]) {
  const isTakeBack = ({ message }: CommitToCarry) => message.startsWith(TAKE_BACK);
  const gone = own.filter(isTakeBack).flatMap(({ message }) => revertedShas(message));
  const unmatched = [...group];
  const outdated: CommitToCarry[] = [];
  for (const copy of own.filter((each) => !isTakeBack(each) && !gone.includes(each.sha))) {
    const original = takeOriginal(unmatched, copy);
    // Someone has added it to the pull request.
    if (!original && copy.itemId === undefined) continue;
    if (outdated.length > 0 || !original || !(await isCopyOf(top, copy, original)))
      outdated.push(copy);
  }
  const reverts = await Promise.all(outdated.toReversed().map((copy) => revertOf(top, copy)));
  return { reverts, gone: [...gone, ...outdated.map(({ sha }) => sha)] };
}

/** A copy is known by its message, which outlasts a rebase. Each copy stands for one change. */
export function takeOriginal(changes: CommitToCarry[], copy: { message: string }) {
  const index = changes.findIndex(({ message }) => message.trim() === copy.message.trim());
  return index < 0 ? undefined : changes.splice(index, 1)[0];
}

async function isCopyOf(top: string, copy: CommitToCarry, original: CommitToCarry) {
  const { tree } = await mergeOnto(top, original, copy.base, devNull);
  return tree === (await treeOf(top, copy.commit));
}

async function revertOf(top: string, copy: CommitToCarry): Promise<CommitToCarry> {
  const undone = { base: copy.commit, tree: `${copy.base}^{tree}` };
  const commit = await commitAside(top, undone, "A change");
  const message = `${TAKE_BACK}\n\nThis reverts commit ${copy.sha}.`;
  return { sha: commit, message, base: copy.commit, commit };
}
