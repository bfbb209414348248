import path from "node:path";
import type { SandboxAllow, SandboxMode } from "../../schemas/sandbox.ts";
import type { Checkout } from "../git/checkout.ts";
import { git, type GitOptions } from "../git/git.ts";

/** How commands run in the workspaces of one project. */
export interface WorkspaceSettings {
  /** `options.setup`. Without it the package manager's install is used, and `""` is none. */
  setup?: string;
  /** For set-up, verify and hooks. */
  timeoutMs: number;
  sandbox: SandboxMode;
  sandboxAllow: SandboxAllow;
  /** What must show in no output and no commit. */
  secrets: string[];
}

/** A private clone of the checkout. This names it; what it holds is on disk. */
export interface Workspace {
  checkout: Checkout;
  /** The project's folder in the checkout. */
  projectPath: string;
  /** The top of its working tree. */
  directory: string;
  /** A folder beside it, for what the runner has to remember about it. */
  records: string;
  /** `RAUF_SLOT`: no two workspaces that are in use have the same. */
  slot: number;
  settings: WorkspaceSettings;
}

export type FileTree = Pick<Workspace, "checkout" | "directory" | "records">;

/** An index that is not the user's must not use what speeds up theirs, or run their hooks. */
const OWN_INDEX = [
  "core.fsmonitor=false",
  "core.untrackedCache=false",
  "core.splitIndex=false",
  "core.ignoreStat=false",
  "index.sparse=false",
  "submodule.recurse=false",
  "core.hooksPath=/dev/null",
].flatMap((setting) => ["-c", setting]);

/** The workspace's copy of a file or folder of the checkout. */
export function locate({ checkout, directory }: FileTree, file: string): string {
  return path.join(directory, path.relative(checkout.top, file));
}

export function indexOf({ records }: FileTree): string {
  return path.join(records, "index");
}

/**
 * Runs git on the workspace's files, with the user's git directory and the runner's own index. So
 * the user's filters and ignore rules apply, and nothing that an agent has set in its clone does.
 */
export function gitOnFiles(
  files: FileTree,
  args: string[],
  { index = indexOf(files), ...options }: GitOptions & { index?: string } = {},
) {
  const { checkout, directory } = files;
  const place = [`--git-dir=${checkout.gitDir}`, `--work-tree=${directory}`];
  const env = { ...options.env, GIT_INDEX_FILE: index };
  return git(directory, [...place, ...OWN_INDEX, ...args], { ...options, env });
}
