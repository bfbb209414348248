import { readlinkSync } from "node:fs";
import path from "node:path";
import { git } from "../../git/git.ts";
import { SHORTEST_SECRET } from "../../system/secrets.ts";
import { LOCK_FILE } from "../file-kinds.ts";
import { hasPrivateName, type UserFiles } from "./private-files.ts";
import {
  type ChangedFile,
  contentOf,
  type UnfitFile,
  ifReadable,
  type Screening,
  fileSize,
} from "./screening.ts";

/** Finds the user's ignored files among the work: copied, moved, forced in, or no longer ignored. */
export async function ignoredCopies(screening: Screening, user: UserFiles): Promise<UnfitFile[]> {
  const unfit: UnfitFile[] = [];
  for (const file of screening.files) {
    const copy = (await privateCopy(screening, user, file)) ?? uncovered(screening, user, file);
    if (copy) unfit.push(copy);
  }
  return unfit;
}

async function privateCopy(
  screening: Screening,
  user: UserFiles,
  { path: name }: ChangedFile,
): Promise<UnfitFile | undefined> {
  const file = path.join(screening.directory, name);
  const size = fileSize(file);
  const isSame = ({ content }: { content: Buffer }) =>
    content.length === size && contentOf(file)?.equals(content);

  const own = user.files.find((each) => each.path === name);
  if (own) {
    return {
      path: name,
      action: isSame(own) ? "drop" : "keep",
      problem: "the user's private file is never committed. Keep it ignored, and do not add it.",
    };
  }
  // A few bytes can be the same by chance, so then the name must be alike too.
  const original = user.files.find(
    (each) =>
      isSame(each) &&
      (each.content.length >= SHORTEST_SECRET ||
        (size !== 0 && path.basename(name).includes(path.basename(each.path)))),
  );
  if (!original || (await isInBase(screening, original.content))) return undefined;
  return {
    path: name,
    action: "drop",
    problem: `a copy of the user's private file ${original.path} is never committed. Delete the copy, or ignore it in .gitignore.`,
  };
}

/** A workspace has copies of the user's ignored files, which show when an ignore rule goes. */
function uncovered(
  screening: Screening,
  user: UserFiles,
  file: ChangedFile,
): UnfitFile | undefined {
  const { path: name, isNew, forced } = file;
  const isIgnored = (entry: string) =>
    entry.endsWith("/") ? name.startsWith(entry) : name === entry;
  const isMeant = LOCK_FILE.test(name) || (forced && !hasPrivateName(name));
  if (!isNew || isMeant) return undefined;

  const theirs = path.join(screening.checkout.top, name);
  const isUnchanged = isSameFile(theirs, path.join(screening.directory, name));
  return isUnchanged && user.ignored.some(isIgnored) ? { path: name, action: "drop" } : undefined;
}

/** Files that are too large to read count as the same if their sizes are. */
function isSameFile(one: string, other: string): boolean {
  const target = (link: string) => ifReadable(() => readlinkSync(link));
  const size = fileSize(one);
  if (size === undefined) return target(one) !== undefined && target(one) === target(other);
  return (
    size === fileSize(other) && contentOf(one)?.equals(contentOf(other) ?? Buffer.of()) !== false
  );
}

/** Such as a `.env` that is still the same as `.env.example`. */
async function isInBase({ checkout, base }: Screening, content: Buffer): Promise<boolean> {
  const hash = await git(checkout.top, ["hash-object", "--stdin"], { input: content });
  return (await git(checkout.top, ["ls-tree", "-r", base])).includes(hash);
}
