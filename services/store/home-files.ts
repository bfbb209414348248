// What rauf keeps in `~/.rauf` for all projects.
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

/** The record holds the token, so only its owner may read it. The lock says who is alive. */
export function dashboardFiles() {
  const inHome = (name: string) => path.join(userDirectory(), name);
  return { record: inHome("server.json"), lock: inHome("server.lock") };
}

/** An npm prefix for optional packages, which rauf finds however it was installed itself. */
export function packagesFolder(): string {
  return path.join(userDirectory(), "packages");
}
