// Of rauf's own files an agent may add to two: items to the backlog, and notes to progress.md.
import { lstatSync } from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { backlogSchema, type Item } from "../../schemas/backlog.ts";
import { tryGit } from "../git/git.ts";
import { ownPaths } from "../store/own-paths.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { ifPresent, readText, writeInPlace } from "../system/files.ts";
import { parseOwnJson } from "../system/json-file.ts";
import type { Redact } from "../system/secrets.ts";
import { type FileTree, locate } from "../workspace/workspace.ts";

const MOST_NEW_ITEMS = 50;

/** Keeps both files as the agent is given them. */
export function rememberOwnFiles(paths: BacklogPaths, files: FileTree): void {
  for (const name of ["backlog", "progress"] as const) {
    writeInPlace(givenFile(files, name), readText(locate(files, paths[name])) ?? "", {
      sync: false,
    });
  }
}

/**
 * `onlyAdds` is false if the agent did anything else to the backlog. The items of an `older` commit
 * that it went back to are not new, although they may have been deleted or archived since.
 */
export async function backlogEdits(
  paths: BacklogPaths,
  files: FileTree,
  redact: Redact,
  older?: string,
): Promise<{ newItems: Item[]; onlyAdds: boolean }> {
  const [given = "", left = ""] = [givenFile(files, "backlog"), locate(files, paths.backlog)].map(
    readIfFile,
  );
  if (given === left) return { newItems: [], onlyAdds: true };
  const show = ["cat-file", "blob", `${older}:${ownPaths(paths).backlog}`];
  const earlier = older ? (await tryGit(paths.projectPath, show)).stdout : "";
  const [before = [], after = [], old = []] = [given, left, earlier].map(
    (text) => parseOwnJson(redact(text), backlogSchema)?.items,
  );
  const known = new Set(before.map(({ id }) => id));
  return {
    newItems: after
      .filter(({ id }) => !known.has(id) && !old.some((item) => item.id === id))
      .slice(0, MOST_NEW_ITEMS),
    onlyAdds: isDeepStrictEqual(
      before,
      after.filter(({ id }) => known.has(id)),
    ),
  };
}

export function addedNotes(paths: BacklogPaths, files: FileTree): string {
  const [given = "", left = ""] = [givenFile(files, "progress"), locate(files, paths.progress)].map(
    readIfFile,
  );
  if (left.startsWith(given)) return left.slice(given.length);
  const known = new Set(given.split("\n"));
  return left
    .split("\n")
    .flatMap((line) => (known.has(line) ? [] : `${line}\n`))
    .join("");
}

/** The agent may have put anything in its place. */
function readIfFile(file: string): string | undefined {
  return ifPresent(() => lstatSync(file))?.isFile() ? readText(file) : undefined;
}

function givenFile({ records }: FileTree, name: string): string {
  return path.join(records, `given-${name}`);
}
