import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { someOf } from "../../../schemas/text.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { setFilesAside } from "../../store/set-aside.ts";
import { ifPresent, readText } from "../../system/files.ts";
import { backlogFilesOfFormat1 } from "../../store/format-1.ts";

/** Puts back those of rauf's files that an agent has deleted or changed. Its notes are its work. */
export function restoreOwnFiles(paths: BacklogPaths, tell: (message: string) => void): void {
  const { kept } = backlogFilesOfFormat1(paths);
  const copyOf = (name: string) => path.join(kept, name);
  const fileOf = (name: string) => path.join(paths.projectPath, name);
  const names = ifPresent(() => readdirSync(kept, { recursive: true, encoding: "utf8" })) ?? [];
  const unlike = names
    .filter((name) => statSync(copyOf(name)).isFile())
    .filter((name) => readText(fileOf(name)) !== readText(copyOf(name)))
    .filter((name) => fileOf(name) !== paths.progress || !existsSync(paths.progress));
  if (unlike.length === 0) return;

  const edited = unlike.filter((name) => existsSync(fileOf(name)));
  const folder = setFilesAside(paths, "own-files", paths.projectPath, edited);
  const where = edited.length > 0 ? ` The edited versions are in ${folder}` : "";
  tell(`Put back ${someOf(unlike)} as before the last agent started.${where}`);
  for (const name of unlike) cpSync(copyOf(name), fileOf(name));
}
