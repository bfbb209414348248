import path from "node:path";
import { type Failure, failure } from "../../machines/failure.ts";
import type { Item } from "../../schemas/backlog.ts";
import { plain } from "../../schemas/text.ts";
import { formatBacklog } from "../backlog/format-backlog.ts";
import { atRest, changeItem } from "../backlog/transitions.ts";
import { commitMessage } from "../git/commit-message.ts";
import { git, gitFailure, tryGit } from "../git/git.ts";
import type { Hooks } from "../git/hooks.ts";
import { writeAtomic } from "../system/files.ts";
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

/** Commits the index through the user's hooks and signing. Returns the failure if a hook refuses. */
export async function commitItem(
  slot: Slot,
  item: Item,
  hooks: Hooks,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const { paths, run } = slot.repository;
  const { claim, agentMessages } = slot.record;
  const facts = { backlog: paths.name, runId: run.runId, itemId: item.id, title: item.title };
  const args = [
    ...(slot.inPlace ? [] : ["-c", `core.hooksPath=${hooks.folder}`]),
    ...["-c", "maintenance.auto=false", "commit", "--quiet", "--allow-empty"],
    ...["--cleanup=whitespace", "--file=-"],
  ];
  const result = await tryGit(slot.directory, args, {
    input: commitMessage({ ...facts, summary: claim?.summary, agentMessages }),
    env: slot.environment(),
    timeoutMs: run.options.verifyTimeoutMinutes * 60_000,
    signal,
  });
  signal.throwIfAborted();
  if (result.ok) return undefined;
  // git's own failures, such as a key that cannot sign, exit with 128 and are not the item's.
  const refused = hooks.present && (result.exitCode === 1 || result.timedOut);
  if (!refused) throw gitFailure(slot.directory, ["commit"], result);
  const reason = result.timedOut ? "A git hook timed out." : "A git hook refused the commit.";
  return failure("hook", reason, run.redact(plain(`${result.stdout}\n${result.stderr}`)));
}
