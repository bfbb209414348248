import { mkdirSync } from "node:fs";
import { describeFailure, failure } from "../../machines/item/failure.ts";
import type {
  Failed,
  Passed,
  VerifyResult,
  WeakenedTests,
} from "../../machines/item/item-effects.ts";
import { fieldsOf } from "../git/git.ts";
import { commitHooksOf, type Setting } from "../git/settings.ts";
import { named, pathList } from "../git/status.ts";
import { commitAside, PATHS_FROM_INPUT, setRef } from "../git/trees.ts";
import { hasPassed, recordPass, verifyKey } from "../store/passed-trees.ts";
import { commandFor } from "../store/paths.ts";
import { readText, writeAtomic } from "../system/files.ts";
import { type Change, hasTrackedChanges } from "../workspace/changes.ts";
import { cloneOf } from "../workspace/clone.ts";
import { assertRoom } from "../workspace/pool.ts";
import { resetWorkspace } from "../workspace/reset.ts";
import { gitOnFiles, type Workspace } from "../workspace/workspace.ts";
import { filesToTree } from "./files-to-tree.ts";
import { runRecorded } from "./recorded-command.ts";
import { runHooks } from "./run-hooks.ts";
import { notice, type Site } from "./site.ts";

export interface VerifyJob {
  itemId: string;
  branch?: string;
  commit: string;
  /** The commit's parent. */
  onto: string;
  /** Empty when nothing is checked. */
  command: string;
  /** The message that the commit will have. Without one, no hook runs. */
  message?: string;
  /** Holds the commit, and any that is made in its place. */
  ref?: string;
  weakened?: WeakenedTests;
  /** The commits whose build outputs may be used again. */
  sound?: string[];
  /** It is the tree without an item, and is verified although it may have passed before. */
  baseline?: boolean;
}

interface JobInWorkspace extends VerifyJob {
  site: Site;
  workspace: Workspace;
  gitSettings: Setting[];
  signal?: AbortSignal;
}

/** Runs the commit's hooks and the verify command on a commit's tree, in a workspace that no agent has had. */
export async function verifyCommit(
  site: Site,
  workspace: Workspace,
  job: VerifyJob,
  signal?: AbortSignal,
): Promise<VerifyResult> {
  const run = { ...job, site, workspace, signal, gitSettings: await site.gitSettings() };
  const first = await checkOnce(run);
  // A command that changes a file every time it runs would never be done, so twice is enough.
  const { result } =
    first.changedTo && !job.baseline ? await checkOnce({ ...run, commit: first.changedTo }) : first;
  const final =
    result.kind === "passed" && job.weakened
      ? await checkWithTests(run, result, job.weakened)
      : result;
  if (final.kind === "failed") assertRoom(workspace);
  return final;
}

async function checkOnce(
  given: JobInWorkspace,
): Promise<{ result: VerifyResult; changedTo?: string }> {
  const hooks =
    given.message === undefined ? undefined : commitHooksOf(given.site.checkout, given.gitSettings);
  const hooked = hooks ? await withHooks(given, hooks) : passed(given);
  if (hooked.kind !== "passed" || given.command === "") return { result: hooked };
  const run = { ...given, commit: hooked.commit };
  const { paths } = run.site;
  const key = await verifyKey(paths, run.commit, run.command);
  if (!run.baseline && hasPassed(paths, key, run.itemId)) return { result: hooked };
  const failed = await runVerify(run);
  if (failed) return { result: failed };
  const changedTo = (await hasTrackedChanges(run.workspace))
    ? await commitChanges(run, ({ kind }) => kind !== "added")
    : undefined;
  if (!changedTo) recordPass(paths, key, run.itemId);
  return { result: hooked, changedTo };
}

async function withHooks(run: JobInWorkspace, hooks: string): Promise<VerifyResult> {
  const { workspace, itemId, message = "", signal } = run;
  const notReady = await open(run, run.onto, [hooks]);
  if (notReady) return notReady;
  const result = await runHooks(workspace, hooks, message, { itemId, signal });
  if (!result.passed && result.refusesMessage) {
    // The message is rauf's, so another attempt could change nothing.
    const reason = `Its work is finished, but a git hook refuses the commit's message. Set options.commitMessage in .rauf.json to a template that it accepts, then run: ${commandFor(run.site.paths, "resume")}`;
    return { kind: "obstructed", reason: describeFailure(failure("hook", reason, result.output)) };
  }
  if (!result.passed) {
    const reason = result.timedOut ? "A git hook timed out." : "A git hook refused the commit.";
    return { kind: "failed", failure: failure("hook", reason, result.output) };
  }
  const inCommit = new Set(
    fieldsOf(
      await gitOnFiles(workspace, ["ls-files", "-z"], { index: `${cloneOf(workspace)}/index` }),
    ),
  );
  const commit = await commitChanges(
    run,
    ({ kind, path }) => kind !== "added" || inCommit.has(path),
  );
  return { ...passed(run), commit: commit ?? run.commit, message: result.message };
}

/** A pass that needs the tests to be weaker is none. */
async function checkWithTests(
  run: JobInWorkspace,
  result: Passed,
  { files, facts }: WeakenedTests,
): Promise<VerifyResult> {
  const { workspace, onto, site } = run;
  // An earlier pass has opened no workspace.
  mkdirSync(workspace.directory, { recursive: true });
  await gitOnFiles(workspace, ["read-tree", "--reset", result.commit]);
  await gitOnFiles(
    workspace,
    ["--literal-pathspecs", "reset", "--quiet", "--no-refresh", onto, ...PATHS_FROM_INPUT],
    { input: pathList(files.map(named)) },
  );
  const tree = await gitOnFiles(workspace, ["write-tree"]);
  await gitOnFiles(workspace, ["read-tree", "--reset", result.commit]);
  const commit = await commitAside(
    site.checkout.top,
    { base: onto, tree },
    "With the tests as they were",
  );
  const failed = await runVerify({ ...run, commit });
  if (!failed) return { ...result, notes: [`${facts} Verify passes without that change too.`] };
  const reason = `${facts} Verify passes only with that change: with those files as they were, it fails. Undo the change and fix the cause. If the change is right, say done again, and a human will be asked.`;
  return { kind: "failed", failure: failure("weakened_tests", reason, failed.failure.detail) };
}

async function runVerify(run: JobInWorkspace): Promise<Failed | undefined> {
  const { site, workspace, itemId, command, baseline, signal } = run;
  const notReady = await open(run, run.commit, []);
  if (notReady) return notReady;
  site.emit({ type: "verify_started", itemId, command, baseline });
  const { passed, ending, outputTail, durationMs } = await runRecorded(
    site.paths,
    workspace,
    command,
    {
      itemId,
      baseline,
      signal,
    },
  );
  signal?.throwIfAborted();
  site.emit({ type: "verify_finished", itemId, passed, durationMs, outputTail, baseline });
  return passed
    ? undefined
    : {
        kind: "failed",
        failure: failure("verify", `Verify failed: ${command} ${ending}.`, outputTail),
      };
}

/** Puts the commit's tree into the workspace, with HEAD at `head`. */
async function open(
  run: JobInWorkspace,
  head: string,
  alsoNeeded: string[],
): Promise<Failed | undefined> {
  const { site, workspace, itemId, branch, commit, gitSettings, sound = [], signal } = run;
  const lastFile = `${workspace.records}/last-commit`;
  const keepOutputs = [commit, ...sound].includes(readText(lastFile) ?? "");
  writeAtomic(lastFile, commit, { sync: false });
  const { notices, setupFailure } = await resetWorkspace(
    workspace,
    { head: { commit: head, branch }, tree: commit, gitSettings },
    { role: "verify", itemId, alsoNeeded, keepOutputs, signal },
  );
  signal?.throwIfAborted();
  if (run.baseline) for (const message of notices) notice(site, message, undefined, "warning");
  if (!setupFailure) return undefined;
  const { command, ending, outputTail } = setupFailure;
  return {
    kind: "failed",
    failure: failure("verify", `Set-up (${command}) ${ending}.`, outputTail),
  };
}

/** A commit in place of the run's, if a hook or verify has changed its files. */
async function commitChanges(
  run: JobInWorkspace,
  counts: (change: Change) => boolean,
): Promise<string | undefined> {
  const { site, workspace, onto: base, gitSettings, ref } = run;
  const { tree } = await filesToTree(site, workspace, { base, gitSettings, counts });
  if (tree === undefined) return undefined;
  const commit = await commitAside(
    site.checkout.top,
    { base, tree },
    "Changed by a hook or by verify",
  );
  if (ref) await setRef(site.checkout.top, ref, commit);
  return commit;
}

function passed({ commit, onto, message = "" }: JobInWorkspace): Passed {
  return { kind: "passed", commit, onto, message, notes: [] };
}
