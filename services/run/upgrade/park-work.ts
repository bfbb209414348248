import { workFactsSchema } from "../../../schemas/work.ts";
import { someOf } from "../../../schemas/text.ts";
import { notice } from "../../attempt/site.ts";
import { changeItem } from "../../backlog/transitions.ts";
import { tryGit } from "../../git/git.ts";
import { changedPaths, commitAside, commitsFrom, LOG, type Patch } from "../../git/trees.ts";
import { newWorkRef, saveWork, wordingOf } from "../../store/parked.ts";
import { setCommitAside } from "../../store/set-aside.ts";
import { itemIdIn } from "../../backlog/trailers.ts";
import type { Settling } from "../effects/run-scope.ts";
import { type Folder, readFiles } from "./read-files.ts";
import { type SlotRecord, writeSlotRecord } from "../../store/format-1.ts";
import { screenWork } from "./screen-work.ts";

/** A folder in which an agent was at work, and the commit that it was to build on. */
type Edited = Folder & { onto: string; counts?: (change: { path: string }) => boolean };

/**
 * Puts a killed item's work under a ref. Afterwards the record says that the files no longer count,
 * so a second upgrade does not take a half-cleared folder for the work. Returns the work's tree.
 */
export async function parkWork(scope: Settling, found: SlotRecord, folder?: Edited) {
  const { paths, checkout, store } = scope;
  const record = found.ref === undefined ? await screened(scope, found, folder) : found;
  writeSlotRecord(checkout, record);
  const { itemId, work, ref, claim, agentMessages, merged } = record;
  if (!work || ref === undefined) return undefined;
  const names = await changedPaths(checkout.top, work.base, work.tree);
  if (names.length === 0 && !claim) return work.tree;

  // The review has a record too, and an item may have been deleted or finished by hand.
  const item = store.read().items.find(({ id, status }) => id === itemId && status !== "done");
  if (!item) {
    await setAside(scope, itemId, work, `what the agent of ${itemId} changed: ${someOf(names)}`);
    return work.tree;
  }
  const markers = ["-G", "^(<{7}|>{7}) "];
  const conflicts = merged
    ? await changedPaths(checkout.top, work.base, work.tree, ...markers)
    : [];
  const facts = { itemId, wording: wordingOf(item), claim, agentMessages, conflicts };
  await saveWork(paths, ref, work, workFactsSchema.parse(facts));
  await store.update((backlog) =>
    changeItem(backlog, itemId, (it) => ({ ...it, parkedWork: ref })),
  );
  const from = record.inPlace ? "the checkout" : "its worktree";
  notice(scope, `Moved the edits of item ${itemId} from ${from} to ${ref}: ${someOf(names)}.`);
  return work.tree;
}

export async function setAside(scope: Settling, name: string, patch: Patch, what: string) {
  const commit = await commitAside(scope.checkout.top, patch, "Left by a run of release 1.0");
  const ref = await setCommitAside(scope.paths, name, commit);
  notice(scope, `Set aside ${what}. See it with: git show ${ref}`);
}

async function screened(scope: Settling, record: SlotRecord, folder?: Edited): Promise<SlotRecord> {
  const { paths, checkout } = scope;
  const { itemId, editing, work, agentMessages } = record;
  const ask = async (...args: string[]) => (await tryGit(checkout.top, args)).stdout;
  const next = { ...record, editing: false, ref: newWorkRef(paths, itemId) };
  // The tree had no ref, so `git gc` may have taken it.
  const isWhole =
    work !== undefined && (await tryGit(checkout.top, ["ls-tree", "-r", work.tree])).ok;

  if (folder && (editing || (work && !isWhole))) {
    const { onto, head = onto, counts } = folder;
    const base = (await ask("merge-base", onto, head)) || onto;
    const made = commitsFrom(await ask(...LOG, "--reverse", `${onto}..${head}`, "--"))
      .map(({ message }) => message)
      .filter((message) => itemIdIn(message, paths.name) !== itemId);
    const messages = [...new Set([...agentMessages, ...made])];
    const left = await readFiles(scope, folder, { base, record, messages, counts });
    return {
      ...next,
      work: { base, tree: left.tree },
      claim: undefined,
      agentMessages: left.messages,
    };
  }
  if (!isWhole) return { ...next, work: undefined };
  const { tree, ...facts } = await screenWork(scope, { ...record, ...work }, record);
  return { ...next, ...facts, work: { base: work.base, tree } };
}
