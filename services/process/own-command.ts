import { realpathSync } from "node:fs";

/** How to start this same rauf again. Its arguments go after `args`. */
export function ownCommand(): { binary: string; args: string[] } {
  const [, script = ""] = process.argv;
  // In a binary from `bun build --compile` the script is a virtual file, and the binary is rauf.
  const args = script.startsWith("/$bunfs/") ? [] : [realpathSync(script)];
  return { binary: process.execPath, args };
}
