// git writes a file in place, and a kill can leave half of one, which cannot be told from a user's
// edit. So a landing has git write into a folder of ours, and renames whole files into the checkout.
import * as fs from "node:fs";
import path from "node:path";
import { fieldsOf, git, tryGit } from "../git/git.ts";
import { AS_BYTES, pathFrom, pathList, toText } from "../git/status.ts";
import { NO_HOOKS } from "../git/trees.ts";
import { checkoutAt } from "../git/checkout.ts";
import type { FileMove } from "../store/landing-record.ts";
import { ifPresent } from "../system/files.ts";
import { haveSameContent, locatorOf, statOf } from "../workspace/environment/file-names.ts";

const ABSENT = "absent";
const SUBMODULE = "160000";

/** What has to happen to the checkout's files for it to go from a commit to a tree. */
export async function planMoves(top: string, parent: string, tree: string): Promise<FileMove[]> {
  const fields = fieldsOf(await git(top, ["diff-tree", "-r", "-z", parent, tree], AS_BYTES));
  return fields.flatMap((entry, index): FileMove[] => {
    if (index % 2 === 1) return [];
    const [oldMode, newMode, , , status] = entry.slice(1).split(" ");
    const bytes = fields[index + 1] ?? "";
    const before = status === "A" ? ABSENT : versionOf(at(top, bytes));
    if (newMode === SUBMODULE) return [{ bytes, kind: "submodule", before }];
    return [
      {
        bytes,
        kind: status !== "D" ? "write" : oldMode === SUBMODULE ? "untrack" : "delete",
        before,
      },
    ];
  });
}

/** A file that leaves git and is ignored from now on, such as `.env`, is still wanted. */
export async function sparingIgnored(
  moves: FileMove[],
  gitDir: string,
  staging: string,
): Promise<FileMove[]> {
  const deleted = moves.filter(({ kind }) => kind === "delete");
  if (deleted.length === 0 || !moves.some(({ bytes }) => path.basename(bytes) === ".gitignore"))
    return moves;
  const check = [
    `--git-dir=${gitDir}`,
    "--work-tree=.",
    "check-ignore",
    "--no-index",
    "-z",
    "--stdin",
  ];
  const ignored = new Set(
    fieldsOf((await tryGit(staging, check, { ...AS_BYTES, input: pathList(deleted) })).stdout),
  );
  return moves.map((move) => (ignored.has(move.bytes) ? { ...move, kind: "untrack" } : move));
}

/** The user's files, ignored ones too, that lie where new ones are to go. */
export function filesInTheWay(moves: FileMove[], top: string, staging: string): string[] {
  const leaving = new Set(moves.filter(({ kind }) => kind === "delete").map(({ bytes }) => bytes));
  const holdsAFile = (bytes: string): boolean =>
    statOf(at(top, bytes))?.isDirectory()
      ? fs.readdirSync(at(top, bytes), "latin1").some((name) => holdsAFile(`${bytes}/${name}`))
      : !leaving.has(bytes);
  const isInTheWay = (bytes: string) => {
    const parts = bytes.split("/");
    for (let depth = 1; depth < parts.length; depth++) {
      const folder = parts.slice(0, depth).join("/");
      const stat = statOf(at(top, folder));
      if (!stat?.isDirectory()) return stat !== undefined && !leaving.has(folder);
    }
    // Where the disk ignores case, a file that is renamed by case alone answers to its new name.
    const isRenamed = [...leaving].some((old) => old.toLowerCase() === bytes.toLowerCase());
    return (
      statOf(at(top, bytes)) !== undefined &&
      !isRenamed &&
      holdsAFile(bytes) &&
      !haveSameContent(at(top, bytes), at(staging, bytes))
    );
  };
  return moves
    .filter(({ kind, before, bytes }) => kind === "write" && before === ABSENT && isInTheWay(bytes))
    .map(({ bytes }) => toText(bytes));
}

/** Moves the files that are still as they were. It can run again after a kill at any point. */
export function moveFiles(moves: FileMove[], top: string, staging: string): void {
  const isAsBefore = ({ bytes, before }: FileMove) => versionOf(at(top, bytes)) === before;
  for (const move of moves.filter(({ kind }) => kind === "delete")) {
    if (move.before !== ABSENT && isAsBefore(move)) fs.unlinkSync(at(top, move.bytes));
    removeEmptyFolders(top, path.dirname(move.bytes));
  }
  for (const move of moves.filter(({ kind }) => kind === "write" || kind === "submodule")) {
    const [source, target] = [at(staging, move.bytes), at(top, move.bytes)];
    if (!statOf(source) || !isAsBefore(move) || (move.kind === "submodule" && statOf(target)))
      continue;
    fs.mkdirSync(at(top, path.dirname(move.bytes)), { recursive: true });
    // Only empty folders can be left where a file is to go.
    if (statOf(target)?.isDirectory()) fs.rmSync(target, { recursive: true });
    fs.renameSync(source, target);
  }
}

/** Returns the submodules that could not be brought to their new commit. */
export async function moveSubmodules(
  moves: FileMove[],
  top: string,
  commit: string,
): Promise<string[]> {
  const behind: string[] = [];
  for (const { path: name } of moves
    .filter(({ kind }) => kind === "submodule")
    .map(({ bytes }) => pathFrom(bytes))) {
    if (!checkoutAt(path.join(top, name))) continue;
    const wanted = await git(top, ["rev-parse", `${commit}:${name}`]);
    const result = await tryGit(path.join(top, name), [
      ...NO_HOOKS,
      "checkout",
      "--quiet",
      "--no-overwrite-ignore",
      "--detach",
      wanted,
    ]);
    if (!result.ok) behind.push(name);
  }
  return behind;
}

function removeEmptyFolders(top: string, bytes: string): void {
  if (
    bytes === "." ||
    !statOf(at(top, bytes))?.isDirectory() ||
    fs.readdirSync(at(top, bytes)).length > 0
  )
    return;
  fs.rmdirSync(at(top, bytes));
  removeEmptyFolders(top, path.dirname(bytes));
}

function versionOf(file: fs.PathLike): string {
  const stat = ifPresent(() => fs.lstatSync(file, { bigint: true }));
  return stat && !stat.isDirectory()
    ? `${stat.ino}:${stat.size}:${stat.mtimeNs}:${stat.ctimeNs}`
    : ABSENT;
}

const at = (folder: string, bytes: string) => locatorOf(folder)(bytes);
