// What a worktree needs from the checkout and git does not bring, because it is ignored.
import { appendFileSync, constants, cpSync, existsSync } from "node:fs";
import path from "node:path";
import type { Item } from "../../../schemas/backlog.ts";
import { fieldsOf, git } from "../../git/git.ts";
import { fingerprint, readText, remove, writeAtomic, isInside } from "../../system/files.ts";
import { pathTest } from "./ownership.ts";
import type { Slot } from "./slot.ts";

const copied = new Map<string, string>();

/** Copies in what `.worktreeinclude` names, and rauf's files and the item's specs if git lacks them. */
export async function copyIgnoredFiles(slot: Slot, item: Item | undefined, present: string[]) {
  const { paths, top } = slot.repository;
  const specs = (item?.specReferences ?? []).map((name) => path.resolve(paths.projectPath, name));
  const isCopy = pathTest(present);
  const needed = [paths.backlog, paths.progress, ...specs].filter(
    (file) =>
      isInside(top, file) &&
      existsSync(file) &&
      (!existsSync(slot.locate(file)) || isCopy(slot.repository.nameOf(file))),
  );
  const files = [...needed, ...(await declaredFiles(slot))];
  for (const file of files) {
    const copy = slot.locate(file);
    if (copied.get(copy) === fingerprint(file) + fingerprint(copy)) continue;
    remove(copy);
    // A relative link must keep pointing into the worktree, not back into the checkout.
    cpSync(file, copy, {
      recursive: true,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    });
    copied.set(copy, fingerprint(file) + fingerprint(copy));
  }
  if (files.includes(paths.progress))
    writeAtomic(notesAsCopied(slot), readText(paths.progress) ?? "");
  else remove(notesAsCopied(slot));
  return files.length;
}

/** Notes in an ignored `progress.md` travel in no commit, so they are added to the checkout's. */
export function bringNotesHome(slot: Slot): void {
  const { progress } = slot.repository.paths;
  const before = readText(notesAsCopied(slot));
  const notes = before === undefined ? undefined : readText(slot.locate(progress));
  if (before === undefined || notes === undefined || notes === before) return;
  appendFileSync(progress, notes.startsWith(before) ? notes.slice(before.length) : notes);
  writeAtomic(notesAsCopied(slot), notes);
}

async function declaredFiles({ repository: { top, paths } }: Slot): Promise<string[]> {
  const declares = (folder: string) => existsSync(path.join(folder, ".worktreeinclude"));
  if (![top, paths.projectPath].some(declares)) return [];
  const list = ["ls-files", "-z", "--others", "--ignored"];
  const names = await git(top, [...list, "--exclude-per-directory=.worktreeinclude"]);
  return fieldsOf(names).map((name) => path.join(top, name));
}

function notesAsCopied({ repository, index }: Slot): string {
  return path.join(repository.paths.privateDir, `progress-${index}.md`);
}
