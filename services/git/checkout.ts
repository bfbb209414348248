import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { shellWord } from "../../schemas/text.ts";
import { readText } from "../system/files.ts";

export interface Checkout {
  /** The top of the working tree. The project may be a folder below it. */
  top: string;
  gitDir: string;
  /** Has the objects, refs and settings. It is `gitDir`, except in a linked worktree. */
  commonDir: string;
}

/** The nearest checkout at or above a folder. */
export function findCheckout(folder: string): Checkout | undefined {
  return (
    checkoutAt(folder) ??
    (folder === path.dirname(folder) ? undefined : findCheckout(path.dirname(folder)))
  );
}

/** The checkout whose top is this very folder. */
export function checkoutAt(top: string): Checkout | undefined {
  const entry = path.join(top, ".git");
  const isLink = statSync(entry, { throwIfNoEntry: false })?.isFile();
  const named = isLink ? /^gitdir: (.+)$/m.exec(readText(entry) ?? "")?.[1] : entry;
  const gitDir = named && path.resolve(top, named);
  if (!gitDir || !existsSync(path.join(gitDir, "HEAD"))) return undefined;
  const commonDir = path.resolve(gitDir, readText(path.join(gitDir, "commondir"))?.trim() ?? "");
  return { top, gitDir, commonDir };
}

/** How a command for the user to paste begins. */
export function gitIn({ top }: Pick<Checkout, "top">): string {
  return top === process.cwd() ? "git" : `git -C ${shellWord(top)}`;
}
