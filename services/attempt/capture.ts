import { existsSync } from "node:fs";
import { someOf } from "../../schemas/text.ts";
import type { Work } from "../../schemas/work.ts";
import { pathTest } from "../git/status.ts";
import { changedPaths, commitAside, type Patch } from "../git/trees.ts";
import { carryOnto } from "../landing/carry.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import { ownPaths } from "../store/own-paths.ts";
import { saveWork } from "../store/parked.ts";
import { setFilesAside } from "../store/set-aside.ts";
import { remove } from "../system/files.ts";
import { redactor } from "../system/secrets.ts";
import { ignoredEdits } from "../workspace/environment/edits.ts";
import { readEvidence } from "../workspace/evidence.ts";
import { bringSubmodules } from "../workspace/submodules.ts";
import { type FileTree, gitOnFiles, indexOf } from "../workspace/workspace.ts";
import { filesToTree } from "./files-to-tree.ts";
import { addedNotes, backlogEdits } from "./own-edits.ts";
import { notice, type Site } from "./site.ts";
import { keepStrayWork } from "./stray-work.ts";

const MESSAGES_KEPT = 20;
const LONGEST_MESSAGE = 2000;

export interface Capture {
  work: Work;
  edited: boolean;
  /** Why the work cannot be called done as it was left. */
  problems: string[];
  /** What the agent added to a `progress.md` that git ignores, and that so travels in no commit. */
  progressNotes: string;
}

/** Ends an agent's turn: from here on its work is a tree with a ref. The workspace stays as it is. */
export async function captureWork(
  site: Site,
  record: AttemptRecord,
  claim?: Work["claim"],
): Promise<Capture> {
  const { paths, checkout } = site;
  const { itemId, facts, tree: given } = record;
  const files: FileTree = { checkout, ...record.workspace };
  const warn = (message: string) => notice(site, message, itemId, "warning");
  if (!existsSync(files.directory)) {
    const problem = "The workspace was deleted, and with it the edits of the last attempt.";
    warn(problem);
    return {
      work: await saveWork(paths, record.ref, record, facts),
      edited: false,
      problems: [problem],
      progressNotes: "",
    };
  }

  const gitSettings = await site.gitSettings();
  const { base, isPartlyBack, tips, messages } = await readEvidence(
    files,
    record.base,
    gitSettings,
  );
  const left = await filesToTree(site, files, {
    base: record.base,
    gitSettings,
    messages: [claim?.summary ?? "", ...messages],
  });
  const [summary, ...agentMessages] = left.messages;
  const carried = await ontoGivenBase(site, { base, tree: left.tree ?? given }, record.base);
  const strays = await keepStrayWork(site, files, tips, {
    itemId,
    base: record.base,
    given,
    left: carried.tree,
    gitSettings,
  });
  for (const { ref, where } of strays)
    warn(`The agent left work ${where} that its files lack. See it with: git show ${ref}`);
  const problems = [
    ...left.problems,
    ...(isPartlyBack && carried.restored.length > 0
      ? [
          `HEAD was moved to an older commit, so these files are put back as the newer ones have them: ${someOf(carried.restored)}. If the item needs them deleted or undone, do that again, and leave HEAD alone.`,
        ]
      : []),
    ...(await bringSubmodules(files)),
    ...strays.map(
      ({ commit, where }) =>
        `Work that was left ${where} is not in the files. If it is wanted, bring it back: git cherry-pick --no-commit ${commit}`,
    ),
  ];

  const own = ownPaths(paths);
  const redact = redactor(site.settings.secrets);
  const older = base === record.base ? undefined : base;
  const { newItems, onlyAdds } = await backlogEdits(paths, files, redact, older);
  const dropped = [
    ...left.ownEdits.filter((name) => name !== own.backlog),
    ...(onlyAdds ? [] : [own.backlog]),
  ];
  if (dropped.length > 0)
    warn(`The agent's edits to rauf's own files are dropped: ${someOf(dropped)}.`);
  if (left.heldBack.length > 0) {
    const toKeep = left.heldBack.filter(({ keep }) => keep).map(({ path }) => path);
    const copies =
      toKeep.length > 0
        ? ` Copies are in ${setFilesAside(paths, itemId, files.directory, toKeep)}`
        : "";
    warn(
      `Left out of item ${itemId}'s work: ${someOf(left.heldBack.map(({ path }) => path))}.${copies}`,
    );
  }
  const ignored = await ignoredEdits(files);
  const allMessages = [
    ...facts.agentMessages,
    ...agentMessages.map((text) => text.slice(0, LONGEST_MESSAGE)),
  ];
  const work = await saveWork(
    paths,
    record.ref,
    { base: record.base, tree: carried.tree },
    {
      ...facts,
      conflicts: [...new Set([...facts.conflicts, ...carried.conflicts])],
      // Work that this attempt has not changed needs no second ref.
      earlier:
        left.tree === undefined && base === record.base
          ? facts.earlier.slice(0, -1)
          : facts.earlier,
      claim:
        claim && problems.length + carried.conflicts.length === 0
          ? { summary: summary || undefined }
          : undefined,
      agentMessages: [...new Set(allMessages)].slice(-MESSAGES_KEPT),
      newItems: [
        ...facts.newItems.filter(({ title }) => !newItems.some((item) => item.title === title)),
        ...newItems,
      ],
      ignoredEdits:
        ignored.length > 0
          ? {
              folder: setFilesAside(paths, `${itemId}-ignored`, files.directory, ignored),
              files: ignored,
            }
          : undefined,
    },
  );
  const progressNotes = left.staged.includes(own.progress) ? "" : redact(addedNotes(paths, files));
  return { work, edited: left.staged.length + strays.length > 0, problems, progressNotes };
}

/** The same for a turn that was cut short, perhaps in the middle of being captured. */
export async function captureAgain(site: Site, record: AttemptRecord): Promise<Capture> {
  const files: FileTree = { checkout: site.checkout, ...record.workspace };
  remove(`${indexOf(files)}.lock`);
  if (existsSync(files.directory)) await gitOnFiles(files, ["read-tree", "--reset", record.tree]);
  return captureWork(site, record);
}

/**
 * An agent that went back to an older commit may still have the files of the newer ones, or lack
 * them. Neither is its work, so its edits are carried onto the base that it was given.
 */
async function ontoGivenBase({ checkout, paths }: Site, { base, tree }: Patch, given: string) {
  if (base === given) return { tree, conflicts: [], restored: [] };
  const { top } = checkout;
  const commit = await commitAside(top, { base, tree }, "Work on an older commit");
  const edited = new Set(await changedPaths(top, base, tree));
  const isOwn = pathTest(ownPaths(paths).all);
  const restored = (await changedPaths(top, base, given)).filter(
    (name) => !edited.has(name) && !isOwn(name),
  );
  return { ...(await carryOnto(checkout, { base, commit }, given)), restored };
}
