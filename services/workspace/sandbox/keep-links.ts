import { lstatSync, readlinkSync } from "node:fs";
import { execa } from "execa";

/**
 * Waits for a line, and then puts back each link of its arguments, which are paths and targets.
 * If its stdin ends without one, the runner has died, and the sandbox needs a moment to follow.
 */
const KEEPER = `read -r line || sleep 1
while [ $# -gt 0 ]; do
  [ "$(readlink "$1")" = "$2" ] || { mv "$1" "$1.replaced-$$"; ln -s -- "$2" "$1"; }
  shift 2
done`;

/** The links of each command that is running. One of them may have replaced a link by now. */
const kept = new Set<Map<string, string>>();

/**
 * A link cannot be mounted read-only, only what it leads to. So a process outside the sandbox puts
 * back those among `files` that a command replaces, also if the runner is killed.
 */
export async function keepingLinks<T>(files: string[], command: () => Promise<T>): Promise<T> {
  const links = new Map([
    ...files.filter(isLink).map((file) => [file, readlinkSync(file)] as const),
    ...[...kept].flatMap((others) => [...others]).filter(([file]) => files.includes(file)),
  ]);
  if (links.size === 0) return command();
  const keeper = execa("/bin/sh", ["-c", KEEPER, "keep-links", ...[...links].flat()], {
    cwd: "/",
    detached: true,
    reject: false,
    stdio: ["pipe", "ignore", "ignore"],
  });
  kept.add(links);
  try {
    return await command();
  } finally {
    keeper.stdin.end("\n");
    await keeper;
    kept.delete(links);
  }
}

export function isLink(file: string): boolean {
  return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}
