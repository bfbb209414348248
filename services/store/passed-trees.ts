import { createHash } from "node:crypto";
import path from "node:path";
import * as z from "zod";
import { fieldsOf, git } from "../git/git.ts";
import { writeAtomic } from "../system/files.ts";
import { readOwnJson } from "../system/json-file.ts";
import { ownPaths } from "./own-paths.ts";
import type { BacklogPaths } from "./paths.ts";

const KEPT = 200;

const passesSchema = z.array(z.object({ key: z.string(), itemId: z.string() }));

/** The same for two commits that differ only in the backlog, the notes and the marker, under one verify command. */
export async function verifyKey(
  paths: BacklogPaths,
  commit: string,
  command: string,
): Promise<string> {
  const { all, progress } = ownPaths(paths);
  // Any other file beside the notes counts: it may be a script that verify calls.
  const own = [...all, progress].map((name) => name.replace(/\/$/, ""));
  // A folder that holds one of rauf's files is listed by its entries, and any other by its hash.
  const folders = all.map((name) => (name.endsWith("/") ? name : `${path.posix.dirname(name)}/`));
  const list = ["ls-tree", "-z", "--full-tree", commit, "--", ".", ...folders];
  const entries = fieldsOf(await git(paths.projectPath, list)).filter(
    (entry) => !own.includes(entry.slice(entry.indexOf("\t") + 1)),
  );
  return createHash("sha256")
    .update([command, ...entries].join("\0"))
    .digest("hex");
}

/** Verify is told the item's id, so a pass is that item's. Without one, any item's pass counts. */
export function hasPassed(paths: BacklogPaths, key: string, itemId?: string): boolean {
  return readPasses(paths).some(
    (pass) => pass.key === key && pass.itemId === (itemId ?? pass.itemId),
  );
}

export function recordPass(paths: BacklogPaths, key: string, itemId: string): void {
  const passes = [...readPasses(paths), { key, itemId }].slice(-KEPT);
  writeAtomic(paths.passedTrees, JSON.stringify(passes), { sync: false });
}

function readPasses(paths: BacklogPaths) {
  return readOwnJson(paths.passedTrees, passesSchema) ?? [];
}
