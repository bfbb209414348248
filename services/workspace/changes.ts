import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { hasCode, messageOf } from "../../schemas/error.ts";
import { fieldsOf } from "../git/git.ts";
import { AS_BYTES, type GitPath, pathFrom, pathList, pathTest } from "../git/status.ts";
import { PATHS_FROM_INPUT } from "../git/trees.ts";
import { ifPresent } from "../system/files.ts";
import { cloneOf } from "./clone.ts";
import { placedFiles } from "./environment/edits.ts";
import { haveSameContent } from "./environment/file-names.ts";
import { type FileTree, gitOnFiles, indexOf } from "./workspace.ts";

/** How a file differs from the runner's index. A nested repository's path ends in a slash. */
export interface Change extends GitPath {
  kind: "added" | "modified" | "deleted";
  /** It is ignored, and was added to the clone's index all the same. */
  forced?: boolean;
}

/** What has been done to the files since the runner's index was written. */
export async function listChanges(
  files: FileTree,
  { ignoresCase }: { ignoresCase: boolean },
): Promise<Change[]> {
  const list = [
    "-c",
    "core.ignoreCase=false",
    "ls-files",
    "-z",
    "-t",
    "--modified",
    "--deleted",
    "--others",
    "--exclude-standard",
  ];
  const isPlaced = pathTest(placedFiles(files));
  const changes = new Map<string, Change>();
  // A deleted file is listed twice: as removed, and then as changed.
  for (const entry of fieldsOf(await gitOnFiles(files, list, AS_BYTES)).toReversed()) {
    const name = pathFrom(entry.slice(2));
    const kind = entry.startsWith("?") ? "added" : entry.startsWith("R") ? "deleted" : "modified";
    if (kind !== "added" || !isPlaced(name.path)) changes.set(name.bytes, { ...name, kind });
  }
  const renamed = ignoresCase ? await renamedByCase(files, [...changes.values()]) : [];
  for (const change of [...renamed, ...(await ignoredChanges(files))])
    changes.set(change.bytes, change);
  return [...changes.values()];
}

/** A file that was only touched counts too. */
export async function hasTrackedChanges(files: FileTree): Promise<boolean> {
  return (
    (await gitOnFiles(files, ["diff-files", "--name-only", "--ignore-submodules=dirty"])) !== ""
  );
}

/** Puts changes into the runner's index. Returns git's complaint if it refuses a file. */
export async function stage(files: FileTree, changes: Change[]): Promise<string | undefined> {
  const deleted = changes.filter(({ kind }) => kind === "deleted");
  const present = changes
    .filter(({ kind }) => kind !== "deleted")
    .map(({ bytes }) => ({ bytes: bytes.replace(/\/$/, "") }));
  const update = async (flags: string[], paths: Pick<GitPath, "bytes">[]) => {
    const args = ["-c", "core.ignoreCase=false", "update-index", ...flags, "-z", "--stdin"];
    if (paths.length > 0)
      await gitOnFiles(files, args, {
        input: pathList(paths),
        env: { LC_MESSAGES: "C", LANGUAGE: "" },
      });
  };
  // `--remove` looks for the file, and gives up if its folder has become a symbolic link.
  await update(["--force-remove"], deleted);
  try {
    await update(["--add", "--remove", "--replace"], present);
    return undefined;
  } catch (error) {
    if (!hasCode(error, "GIT_FAILED") || /No space left|quota exceeded/.test(messageOf(error)))
      throw error;
    const addTheRest = [
      "-c",
      "core.safecrlf=false",
      "--literal-pathspecs",
      "add",
      "--force",
      "--sparse",
      "--ignore-errors",
    ];
    await gitOnFiles(files, [...addTheRest, ...PATHS_FROM_INPUT], {
      input: pathList(present),
    }).catch(() => {});
    return messageOf(error).slice(
      messageOf(error).indexOf(`${files.directory}: `) + files.directory.length + 2,
    );
  }
}

/** Ignore rules say nothing of a file that is in an index, so for those the clone's index decides. */
async function ignoredChanges(files: FileTree): Promise<Change[]> {
  const index = path.join(cloneOf(files), "index");
  if (!existsSync(index) || haveSameContent(index, indexOf(files))) return [];
  const list = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
  const [ours, theirs] = await Promise.all([
    gitOnFiles(files, list, AS_BYTES),
    gitOnFiles(files, list, { ...AS_BYTES, index }).catch(() => undefined),
  ]);
  if (theirs === undefined || theirs === ours) return [];
  const onlyIn = (one: string, other: string) => {
    const known = new Set(fieldsOf(other));
    return fieldsOf(one)
      .filter((name) => !known.has(name))
      .map(pathFrom);
  };
  // An index that was made anew lacks every ignored file. Untracking one takes a new ignore rule.
  const hasNewRules =
    (await gitOnFiles(files, [
      "ls-files",
      "--modified",
      "--others",
      "--exclude-standard",
      "--",
      "*.gitignore",
    ])) !== "";
  return [
    ...onlyIn(theirs, ours)
      .filter((name) => existsSync(path.join(files.directory, name.path)))
      .map((name) => ({ ...name, kind: "added" as const, forced: true })),
    ...(hasNewRules ? onlyIn(ours, theirs) : []).map((name) => ({
      ...name,
      kind: "deleted" as const,
    })),
  ];
}

/** Where the disk ignores case, a file that was renamed by case alone still answers to its old name. */
async function renamedByCase(files: FileTree, changes: Change[]): Promise<Change[]> {
  const added = new Set(
    changes.filter(({ kind }) => kind === "added").map((change) => change.path.toLowerCase()),
  );
  if (added.size === 0) return [];
  const hasExactName = (name: string): boolean =>
    name === "." ||
    (ifPresent(() => readdirSync(path.join(files.directory, path.dirname(name))))?.includes(
      path.basename(name),
    ) === true &&
      hasExactName(path.dirname(name)));
  return fieldsOf(await gitOnFiles(files, ["ls-files", "-z"], AS_BYTES))
    .map(pathFrom)
    .filter((name) => added.has(name.path.toLowerCase()) && !hasExactName(name.path))
    .map((name) => ({ ...name, kind: "deleted" }));
}
