import path from "node:path";
import { userDirectory } from "./paths.ts";

export function sandboxFolders() {
  const folder = path.join(userDirectory(), "sandbox");
  return {
    /** What commands in the sandbox see in place of `~/.cache` and the like. */
    caches: path.join(folder, "caches"),
    sockets: path.join(folder, "sockets"),
  };
}
