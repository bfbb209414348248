import { createHash } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  type PathLike,
  readFileSync,
  type Stats,
  statSync,
} from "node:fs";
import path from "node:path";
import { fieldsOf, git } from "../../git/git.ts";
import { AS_BYTES, listIgnored, toText } from "../../git/status.ts";
import { userDirectory } from "../../store/paths.ts";
import { isRuntimeFile } from "../../store/runtime-files.ts";
import type { Workspace } from "../workspace.ts";
import { isWithin, type Locator, locatorOf, namesIn, statOf, topmost, walk } from "./file-names.ts";
import { BYTECODE } from "./kinds.ts";
import type { Tracked } from "./tracked.ts";

const MOST_BYTES = 2 * 1024 ** 3;
/** A path with more files than this is looked through once a run, or when it has been reinstalled. */
const MOST_FILES_OF_SMALL = 1000;

/** Where git ignores rauf's files, a formatter that verify runs may not know to. */
const RAUFS_OWN = /(^|\/)\.rauf(\.json|\/archive|\/[^/]*\.(json|md))$/;

interface Measure {
  /** Changes whenever a file in the path does. */
  digest: string;
  bytes: number;
  files: number;
}

const largePaths = new Map<string, { version: string; measure: Measure }>();

export interface Originals {
  /** The digest of each path to copy. None is inside another, or in the way of a tracked file. */
  digests: Map<string, string>;
  tooLarge: string[];
}

interface Choice {
  tracked: Tracked;
  /** What git ignores in the checkout, outside its submodules. */
  ignored: string[];
  itemFiles: string[];
  receipts: string;
}

/** Chooses the paths of the checkout that a workspace gets beside its tree. */
export async function chooseOriginals(workspace: Workspace, choice: Choice): Promise<Originals> {
  const { tracked, itemFiles, receipts } = choice;
  const { top } = workspace.checkout;
  const at = locatorOf(top);
  const ignored = topmost([...choice.ignored, ...(await ignoredIn(top, tracked.submodules))]);
  const included = [top, workspace.projectPath].some(hasIncludeFile)
    ? overlap(ignored, topmost(await listIgnored(top, "--exclude-per-directory=.worktreeinclude")))
    : ignored;
  const originals: Originals = { digests: new Map(), tooLarge: [] };
  const users = included
    .flatMap((name) => (path.basename(name) === ".rauf" ? namesIn(at, name) : [name]))
    .filter((name) => !RAUFS_OWN.test(name));
  const forItem = [
    ...overlap(ignored, itemFiles),
    ...(await untrackedAmong(top, itemFiles, tracked)),
  ];
  const wanted = [...new Set([...users, ...forItem])].toSorted();
  for (const name of besideTracked(at, wanted, tracked)) {
    if (BYTECODE.test(name) || isWithin(originals.digests, name)) continue;
    const { digest, bytes, files } = await measurePath(top, name, receipts);
    if (bytes > MOST_BYTES) originals.tooLarge.push(name);
    else if (files > 0) originals.digests.set(name, digest);
  }
  return originals;
}

/** Leaves out rauf's own files, the user's linked worktrees, sockets, and what cannot be read. */
export function isCopied(at: Locator, name: string, stats: Stats): boolean {
  if (!stats.isDirectory()) {
    if (isRuntimeFile(name)) return false;
    return stats.isSymbolicLink() || (stats.isFile() && isReadable(at(name), stats));
  }
  if (isRuntimeFile(`${name}/`) || !isReadable(at(name), stats)) return false;
  if (name.endsWith(".rauf") && at(name).toString() === userDirectory()) return false;
  const gitFile = at(`${name}/.git`);
  return !(statOf(gitFile)?.isFile() && /\/worktrees\/[^/]+$/.test(readFileSync(gitFile, "utf8")));
}

async function ignoredIn(top: string, submodules: string[]): Promise<string[]> {
  let names: string[] = [];
  for (const submodule of submodules) {
    const inner = await listIgnored(path.join(top, toText(submodule)));
    names = names.concat(inner.map((name) => path.join(submodule, name)));
  }
  return names;
}

/** Such as a spec that the user has written and not committed. A folder does not count. */
async function untrackedAmong(top: string, names: string[], tracked: Tracked): Promise<string[]> {
  const at = locatorOf(top);
  const lacking = names.filter((name) => !tracked.files.has(name) && statOf(at(name))?.isFile());
  if (lacking.length === 0) return [];
  const list = ["--literal-pathspecs", "ls-files", "-z", "--others", "--", ...lacking.map(toText)];
  return fieldsOf(await git(top, list, AS_BYTES));
}

/** Splits each folder that the tree also has files in, and drops what the tree has itself. */
export function besideTracked(at: Locator, names: string[], tracked: Tracked): string[] {
  return names.flatMap((name) => {
    if (isWithin(tracked.files, name)) return [];
    if (!tracked.folders.has(name)) return [name];
    return statOf(at(name))?.isDirectory() ? besideTracked(at, namesIn(at, name), tracked) : [];
  });
}

function hasIncludeFile(folder: string): boolean {
  return existsSync(path.join(folder, ".worktreeinclude"));
}

/** The paths that both lists cover. */
function overlap(first: string[], second: string[]): string[] {
  const [inFirst, inSecond] = [new Set(first), new Set(second)];
  return [
    ...first.filter((name) => isWithin(inSecond, name)),
    ...second.filter((name) => !inFirst.has(name) && isWithin(inFirst, name)),
  ];
}

async function measurePath(top: string, root: string, receipts: string): Promise<Measure> {
  const at = locatorOf(top);
  const file = path.join(top, toText(root));
  const version = `${statOf(at(root))?.ctimeMs} ${receipts}`;
  const known = largePaths.get(file);
  if (known?.version === version) return known.measure;
  const hash = createHash("sha1");
  let bytes = 0;
  let files = 0;
  await walk(at, [root], (name, stats) => {
    if (bytes > MOST_BYTES || !isCopied(at, name, stats)) return false;
    files++;
    if (stats.isDirectory()) return true;
    bytes += stats.size;
    hash.update(`${name} ${stats.ino} ${stats.mode} ${stats.size} ${stats.mtimeMs}\0`);
    return true;
  });
  // A link to a file outside the checkout is copied as that file.
  if (statOf(at(root))?.isSymbolicLink()) hash.update(linkedVersion(at(root)));
  const measure = { digest: hash.digest("hex"), bytes, files };
  if (files > MOST_FILES_OF_SMALL) largePaths.set(file, { version, measure });
  return measure;
}

function isReadable(file: PathLike, stats: Stats): boolean {
  const rights = stats.isDirectory() ? constants.R_OK | constants.X_OK : constants.R_OK;
  if (stats.uid === process.getuid?.() && ((stats.mode >> 6) & rights) === rights) return true;
  try {
    accessSync(file, rights);
    return true;
  } catch {
    return false;
  }
}

function linkedVersion(link: PathLike): string {
  const target = existsSync(link) ? statSync(link) : undefined;
  return target?.isFile() ? `${target.size} ${target.mtimeMs}` : "";
}
