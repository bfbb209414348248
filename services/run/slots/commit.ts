import path from "node:path";
import { describeFailure, failure } from "../../../machines/failure.ts";
import type { Failed, Obstructed } from "../../../machines/item-effects.ts";
import type { Item } from "../../../schemas/backlog.ts";
import { plain } from "../../../schemas/text.ts";
import { formatBacklog } from "../../backlog/format-backlog.ts";
import { atRest, changeItem } from "../../backlog/transitions.ts";
import { commitMessage } from "../../landing/commit-message.ts";
import { git, gitFailure, tryGit } from "../../git/git.ts";
import type { Hooks } from "../../git/hooks.ts";
import { commandFor } from "../../store/paths.ts";
import { fingerprint, writeAtomic } from "../../system/files.ts";
import type { Slot } from "./slot.ts";
import { gitDirOf } from "./worktree.ts";

/**
 * Stages the backlog as the item's commit will show it. git reads it from a folder of ours, because
 * the real file must not call the item done before the commit exists.
 */
export async function stageBacklog(slot: Slot, done: Item): Promise<void> {
  const { repository } = slot;
  const { paths, store } = repository;
  if (!(await repository.tracksBacklog())) return;
  const backlog = atRest(changeItem(store.read(), done.id, () => done));
  const folder = path.join(paths.privateDir, "staged");
  const name = repository.nameOf(paths.backlog);
  writeAtomic(path.join(folder, name), formatBacklog(backlog), { sync: false });
  const gitDir = `--git-dir=${gitDirOf(slot)}`;
  await git(folder, [gitDir, "--work-tree=.", "update-index", "--add", "--", name]);
}

/**
 * The staged backlog differs from the file. Unless git overlooks that, a hook that runs
 * `git diff --quiet` refuses every commit, and one that runs `git add -u` undoes the staging.
 */
export async function overlookBacklog({ directory, repository }: Slot, overlooks: boolean) {
  const flag = overlooks ? "--assume-unchanged" : "--no-assume-unchanged";
  // It fails if the backlog is not tracked.
  await tryGit(directory, [
    "update-index",
    flag,
    "--",
    repository.nameOf(repository.paths.backlog),
  ]);
}

/** Commits the index through the user's hooks and signing. Returns why, if a hook refuses. */
export async function commitItem(
  slot: Slot,
  item: Item,
  hooks: Hooks,
  signal: AbortSignal,
): Promise<Failed | Obstructed | undefined> {
  const { paths, run } = slot.repository;
  const { claim, agentMessages } = slot.record;
  const facts = { backlog: paths.name, runId: run.runId, itemId: item.id, title: item.title };
  const args = [
    ...(slot.inPlace ? [] : ["-c", `core.hooksPath=${hooks.folder}`]),
    ...["-c", "maintenance.auto=false", "commit", "--quiet", "--allow-empty"],
    ...["--cleanup=whitespace", "--file=-"],
  ];
  // git writes this file once the hook that checks the files has passed.
  const draft = path.join(gitDirOf(slot) ?? "", "COMMIT_EDITMSG");
  const earlierDraft = fingerprint(draft);
  if (hooks.present) await overlookBacklog(slot, true);
  const result = await tryGit(slot.directory, args, {
    input: commitMessage({ ...facts, summary: claim?.summary, agentMessages }),
    env: slot.environment(),
    timeoutMs: run.options.verifyTimeoutMinutes * 60_000,
    signal,
  }).finally(() => hooks.present && overlookBacklog(slot, false));
  signal.throwIfAborted();
  if (result.ok) return undefined;
  // git's own failures, such as a key that cannot sign, exit with 128 and are not the item's.
  const refused = hooks.present && (result.exitCode === 1 || result.timedOut);
  if (!refused) throw gitFailure(slot.directory, ["commit"], result);
  const output = run.redact(plain(`${result.stdout}\n${result.stderr}`));
  if (result.timedOut || fingerprint(draft) === earlierDraft) {
    const reason = result.timedOut ? "A git hook timed out." : "A git hook refused the commit.";
    return { kind: "failed", failure: failure("hook", reason, output) };
  }
  // The message is rauf's, so another attempt could change nothing.
  const reason = `Its work is finished, but a git hook refuses the commit's message. Let the hook accept subjects that start with "[rauf]" or "rauf:", then run: ${commandFor(paths, "resume")}`;
  return { kind: "obstructed", reason: describeFailure(failure("hook", reason, output)) };
}
