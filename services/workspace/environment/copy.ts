import * as fs from "node:fs";
import path from "node:path";
import { toText } from "../../git/status.ts";
import { ifPresent, isInside } from "../../system/files.ts";
import type { FileTree } from "../workspace.ts";
import { type Locator, locatorOf, walk } from "./file-names.ts";
import { isCopied } from "./originals.ts";
import { contentRedirector, LEAVE_OUT } from "./redirect-content.ts";

/** Copies a path, with all below it, to a place where nothing is yet. */
export type Copy = (name: string) => Promise<void>;

export interface CopyOptions {
  /**
   * No copy gets a later time than this. Build tools go by time, so output that was made from other
   * code must look older than each tracked file.
   */
  latestMs: number;
  signal?: AbortSignal;
}

/** Copies between two folders, changing nothing. */
export function plainCopy(from: Locator, to: Locator, options: CopyOptions): Copy {
  return copyWith(from, to, options, (name, stats) => {
    if (!stats.isSymbolicLink()) return cloneFile(from(name), to(name));
    fs.symlinkSync(fs.readlinkSync(from(name), "buffer"), to(name));
  });
}

/** Copies from the checkout, so that nothing leads back there. `verbatim` files keep their text. */
export function checkoutCopy(
  workspace: FileTree,
  { roots, verbatim, ...options }: CopyOptions & { roots: Set<string>; verbatim: string[] },
): Copy {
  const { checkout, directory } = workspace;
  const [from, to] = [locatorOf(checkout.top), locatorOf(directory)];
  const redirect = contentRedirector(workspace);

  const copyLink = (name: string) => {
    const link = path.join(checkout.top, toText(name));
    const written = fs.readlinkSync(from(name));
    const target = path.resolve(path.dirname(link), written);
    const real = fs.existsSync(target) ? fs.realpathSync(target) : target;
    const inside = [target, real].find((file) => isInside(checkout.top, file));
    // Writing through a linked `.env` would change the user's own.
    const isLinkedFile = roots.has(name) && fs.existsSync(real) && fs.statSync(real).isFile();
    if (inside === target && !path.isAbsolute(written)) fs.symlinkSync(written, to(name));
    else if (inside) fs.symlinkSync(path.relative(path.dirname(link), inside) || ".", to(name));
    else if (isLinkedFile) cloneFile(from(name), to(name));
    else fs.symlinkSync(target, to(name));
  };

  return copyWith(from, to, options, (name, stats) => {
    if (stats.isSymbolicLink()) return copyLink(name);
    const content = verbatim.includes(name) ? undefined : redirect(name, stats);
    if (content === undefined) cloneFile(from(name), to(name));
    else if (content !== LEAVE_OUT) fs.writeFileSync(to(name), content, { mode: stats.mode });
  });
}

function copyWith(
  from: Locator,
  to: Locator,
  { latestMs, signal }: CopyOptions,
  copyEntry: (name: string, stats: fs.Stats) => void,
): Copy {
  return (root) => {
    fs.mkdirSync(to(path.dirname(root)), { recursive: true });
    return walk(from, [root], (name, stats) => {
      signal?.throwIfAborted();
      if (!isCopied(from, name, stats)) return false;
      const time = Math.min(stats.mtimeMs, latestMs) / 1000;
      if (stats.isDirectory()) fs.mkdirSync(to(name), { mode: stats.mode | 0o700 });
      // The user's own programs may remove a file at any moment.
      else
        ifPresent(() => {
          copyEntry(name, stats);
          fs.lutimesSync(to(name), time, time);
        });
      return true;
    });
  };
}

function cloneFile(from: fs.PathLike, to: fs.PathLike): void {
  fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
}
