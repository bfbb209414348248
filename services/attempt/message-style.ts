import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { shellWord } from "../../schemas/text.ts";
import { tryGit } from "../git/git.ts";
import { commitHooksOf, type Setting } from "../git/settings.ts";
import {
  commitMessage,
  CONVENTIONAL_TEMPLATE,
  DEFAULT_TEMPLATE,
} from "../landing/commit-message.ts";
import { notReady } from "../landing/readiness.ts";
import { listDirectory, writeInPlace } from "../system/files.ts";
import { cloneOf } from "../workspace/clone.ts";
import { verifyWorkspace } from "../workspace/pool.ts";
import { resetWorkspace } from "../workspace/reset.ts";
import { runCommandIn } from "../workspace/run-in.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { placeHooks } from "./run-hooks.ts";
import type { Site } from "./site.ts";

const SAMPLE = { itemId: "001", type: "feature", title: "Add a sample to try the hooks" } as const;

/**
 * The template for this project's commit messages: the user's own, or else the first of rauf's that
 * the project's hooks accept. It refuses if they accept none. The caller holds the run lock.
 */
export async function settleTemplate(
  site: Site,
  { commitMessage: own, parallel }: Pick<RunOptions, "commitMessage" | "parallel">,
  branch?: string,
): Promise<string | undefined> {
  if (own !== undefined) assertTemplate(own);
  const workspace = verifyWorkspace(site, 0, parallel);
  const hooks = await openWithHooks(workspace, await site.gitSettings(), branch);
  if (hooks === undefined) return own;
  const refusals: string[] = [];
  for (const template of own === undefined ? [DEFAULT_TEMPLATE, CONVENTIONAL_TEMPLATE] : [own]) {
    const facts = { ...SAMPLE, backlog: site.paths.name, runId: new Date().toISOString() };
    const message = commitMessage(facts, template);
    const { passed, ending, outputTail } = await tryMessage(workspace, hooks, message);
    if (passed) return template === DEFAULT_TEMPLATE ? own : template;
    refusals.push(`For "${message.split("\n", 1).join()}" it ${ending}.\n${outputTail}`.trim());
  }
  throw notReady(
    [
      "A git hook refuses rauf's commit messages, so no item could land.",
      ...refusals,
      'Set options.commitMessage in .rauf.json to a template that it accepts, such as "PROJ-1 {type}: {title}".',
    ].join("\n"),
  );
}

function assertTemplate(template: string): void {
  const unknown = /\{(?!(?:id|type|title)\})\w+\}/.exec(template)?.[0];
  const fault = unknown
    ? `has ${unknown}`
    : /^.*\S.*$/.test(template)
      ? undefined
      : "is not one line";
  if (fault === undefined) return;
  throw new RaufError(
    "USAGE_ERROR",
    `options.commitMessage in .rauf.json ${fault}. It is a commit's subject, and may use {id}, {type} and {title}.`,
  );
}

/** Gives the folder of hooks, if one of them reads messages and can be tried. */
async function openWithHooks(
  workspace: Workspace,
  gitSettings: Setting[],
  branch?: string,
): Promise<string | undefined> {
  const { checkout } = workspace;
  const hooks = commitHooksOf(checkout, gitSettings);
  if (hooks === undefined) return undefined;
  const names = [...listDirectory(hooks), ...gitSettings.map(({ value }) => value)];
  if (!names.some((name) => /^(prepare-)?commit-msg$/.test(name))) return undefined;
  const { ok, stdout: commit } = await tryGit(checkout.top, ["rev-parse", "--verify", "HEAD"]);
  if (!ok) return undefined;
  const { setupFailure } = await resetWorkspace(
    workspace,
    { head: { commit, branch }, tree: commit, gitSettings },
    { role: "verify", itemId: SAMPLE.itemId, alsoNeeded: [hooks], keepOutputs: false },
  );
  // The run reports a failed set-up before it starts an agent.
  return setupFailure ? undefined : placeHooks(workspace, hooks);
}

/** Only the hooks that read the message run: one that checks files may be slow, or need some. */
function tryMessage(workspace: Workspace, hooks: string, message: string) {
  const file = path.join(cloneOf(workspace), "COMMIT_EDITMSG");
  writeInPlace(file, `${message}\n`, { sync: false });
  const run = (hook: string, ...args: string[]) =>
    [
      "git",
      "-c",
      `core.hooksPath=${hooks}`,
      "hook",
      "run",
      "--ignore-missing",
      hook,
      "--",
      file,
      ...args,
    ]
      .map(shellWord)
      .join(" ");
  // A commit that starts no editor tells its hooks so.
  const command = `export GIT_EDITOR=: && ${run("prepare-commit-msg", "message")} && ${run("commit-msg")}`;
  return runCommandIn(workspace, command, { itemId: SAMPLE.itemId });
}
