// Copies of rauf's own files in the checkout, out of an agent's reach. git cannot bring back a file
// that is ignored or not yet committed.
import { cpSync, existsSync } from "node:fs";
import path from "node:path";
import { setFilesAside } from "../../store/set-aside.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { isRuntimeFile } from "../../store/runtime-files.ts";
import { fingerprint, listDirectory, readText, remove } from "../../system/files.ts";

const copied = new Map<string, string>();

/** Call it before an agent starts in the checkout. */
export function keepOwnFiles(paths: BacklogPaths): void {
  const names = ownFiles(paths, paths.projectPath);
  for (const name of ownFiles(paths, keptIn(paths))) {
    if (!names.includes(name)) remove(path.join(keptIn(paths), name));
  }
  for (const name of names) {
    const [file, copy] = [path.join(paths.projectPath, name), path.join(keptIn(paths), name)];
    const version = fingerprint(file);
    if (copied.get(copy) === version) continue;
    cpSync(file, copy, { recursive: true, dereference: true });
    copied.set(copy, version);
  }
}

/** Brings back what the agent deleted, and undoes its edit of the marker. Says what it did. */
export function restoreOwnFiles(paths: BacklogPaths, itemId: string): string[] {
  const marker = path.basename(paths.marker);
  const [present, kept] = [readText(paths.marker), readText(path.join(keptIn(paths), marker))];
  const messages: string[] = [];
  if (present !== undefined && kept !== undefined && present !== kept) {
    const folder = setFilesAside(paths, itemId, paths.projectPath, [marker]);
    messages.push(
      `${marker} cannot be changed while an item runs. The edited file is in ${folder}`,
    );
  }
  const missing = ownFiles(paths, keptIn(paths)).filter(
    (name) => !existsSync(path.join(paths.projectPath, name)),
  );
  for (const name of missing) {
    cpSync(path.join(keptIn(paths), name), path.join(paths.projectPath, name), { recursive: true });
  }
  return missing.length > 0 ? [...messages, `Put back ${missing.join(", ")}.`] : messages;
}

/** Relative to the project, or to the folder of copies. The backlog has a copy of its own. */
function ownFiles(paths: BacklogPaths, root: string): string[] {
  const relative = (file: string) => path.relative(paths.projectPath, file);
  const folders = new Set([relative(paths.stateDir), ".rauf"]);
  return [...folders]
    .flatMap((folder) => listDirectory(path.join(root, folder)).map((name) => `${folder}/${name}`))
    .filter((name) => !isRuntimeFile(name) && !isRuntimeFile(`${name}/`))
    .concat(relative(paths.marker))
    .filter((name) => name !== relative(paths.backlog) && existsSync(path.join(root, name)));
}

function keptIn(paths: BacklogPaths): string {
  return path.join(paths.privateDir, "kept");
}
