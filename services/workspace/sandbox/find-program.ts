import { existsSync } from "node:fs";
import path from "node:path";

/** Only absolute folders count: the others would lead into a project. */
export function findProgram(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(":")
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name))
    .find(existsSync);
}
