import { fileURLToPath } from "node:url";

/** How to start rauf's own program. Its arguments go after `args`. */
export function ownCommand(): { binary: string; args: string[] } {
  const [, script = ""] = process.argv;
  // In a binary from `bun build --compile` the script is a virtual file, and the binary is rauf.
  if (script.startsWith("/$bunfs/")) return { binary: process.execPath, args: [] };
  // The library's bundle lies beside the program's, so this holds whichever of them is running.
  return { binary: process.execPath, args: [fileURLToPath(new URL("rauf.js", import.meta.url))] };
}
