import { appendFileSync, existsSync, mkdirSync, realpathSync } from "node:fs";
import path from "node:path";
import { holdsLiteralSecret } from "../agent/agent-choice.ts";
import { differsOnlyByManagedText, SHARED_FILES } from "../store/managed-text.ts";
import { type BacklogPaths, resolvePaths } from "../store/paths.ts";
import type { Checkout } from "../git/checkout.ts";
import { isRuntimeFile, RUNTIME_IGNORES } from "../store/runtime-files.ts";
import { readMarker } from "../store/settings.ts";
import { ifPresent, readText } from "../system/files.ts";
import { git, tryGit } from "../git/git.ts";
import { type GitPath, pathList, type Status, statusOf } from "../git/status.ts";
import { NO_HOOKS, PATHS_FROM_INPUT } from "../git/trees.ts";

/** The uncommitted changes that are not rauf's own. */
export async function usersChanges(paths: BacklogPaths, checkout: Checkout, state: Status) {
  const changes = state.changes.filter((change) => !isRuntimeFile(change.path));
  const own = await ownChanges(paths, checkout, changes);
  return changes.filter((change) => !own.includes(change));
}

/**
 * Commits rauf's uncommitted files and nothing else, whatever the user has staged. Returns git's
 * complaint if it refuses.
 */
export async function commitOwnFiles(paths: BacklogPaths, checkout: Checkout, message: string) {
  const { top } = checkout;
  const state = await statusOf(top);
  const marker = path.relative(top, paths.marker);
  const candidates = state.changes.filter(
    (change) => !isRuntimeFile(change.path) && !(change.path === marker && hasSecret(paths)),
  );
  const own = await ownChanges(paths, checkout, candidates);
  if (own.length === 0 && state.head !== undefined) return undefined;
  const added = own.filter((change) => change.untracked);
  const update = (flag: string) =>
    git(top, [...NO_HOOKS, "update-index", flag, "-z", "--stdin"], { input: pathList(added) });
  if (added.length > 0) await update("--add");
  const commit = ["commit", "--quiet", "--only", "--allow-empty", "--message", message];
  const result = await tryGit(top, [...NO_HOOKS, ...commit, ...PATHS_FROM_INPUT], {
    input: pathList(own.map(({ bytes }) => ({ bytes: `:(literal)${bytes}` }))),
  });
  if (result.ok) return undefined;
  await update("--force-remove");
  return `${result.stdout}\n${result.stderr}`.trim();
}

/** Hides the runtime files from git, and so from `git add` and `git stash`. */
export async function excludeRuntimeFiles(checkout: Checkout): Promise<void> {
  exclude(checkout, "rauf's runtime files", RUNTIME_IGNORES);
}

/** Adds the lines that it lacks to the ignore file of this clone alone. */
export function exclude({ commonDir }: Checkout, heading: string, wanted: string[]): void {
  const file = path.join(commonDir, "info", "exclude");
  const lines = (readText(file) ?? "").split("\n");
  const missing = wanted.filter((line) => !lines.includes(line));
  if (missing.length === 0) return;
  mkdirSync(path.dirname(file), { recursive: true });
  appendFileSync(file, `\n# ${heading}\n${missing.join("\n")}\n`);
}

/** Whether rauf has a backlog in this file, as opposed to a file that only shares the name. */
function isKnownBacklog(paths: BacklogPaths, file: string): boolean {
  if (file === paths.backlog) return true;
  if (path.basename(file) !== "backlog.json" || !paths.checkout) return false;
  const other = resolvePaths(paths.checkout.top, path.dirname(file));
  return existsSync(other.privateDir) || existsSync(other.stateDir);
}

async function ownChanges<Change extends GitPath>(
  paths: BacklogPaths,
  { top }: Checkout,
  changes: Change[],
) {
  const shared = SHARED_FILES.map((name) =>
    ifPresent(() => realpathSync(path.join(paths.projectPath, name))),
  );
  const isOwn = async (change: Change) => {
    const file = path.join(top, change.path);
    if (file === paths.marker || /(^|\/)\.rauf\//.test(change.path)) return true;
    if (!shared.includes(file)) return isKnownBacklog(paths, file);
    const before = await tryGit(top, ["cat-file", "blob", `HEAD:${change.path}`]);
    const after = readText(file) ?? "";
    return differsOnlyByManagedText(file, before.ok ? before.stdout : undefined, after);
  };
  const own: Change[] = [];
  for (const change of changes) if (await isOwn(change)) own.push(change);
  return own;
}

function hasSecret(paths: BacklogPaths): boolean {
  const marker = readMarker(paths);
  return marker !== undefined && holdsLiteralSecret(marker);
}
