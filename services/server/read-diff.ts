import type { DiffFile, DiffView } from "../../schemas/dashboard.ts";
import { git } from "../git/git.ts";

const LONGEST_PATCH = 200_000;
const DIFF = ["diff-tree", "-r", "--find-renames"];
/** A rename has its two paths in fields of their own. A binary file has no counts. */
const RECORD = /(\d+|-)\t(\d+|-)\t(?:\0([^\0]*)\0)?([^\0]*)\0/g;

/** Every file that differs in `range`, but for the pathspecs `without`, and the patch of all or of `file` alone. */
export async function readDiffView(
  top: string,
  range: string[],
  { without, file }: { without: string[]; file?: string },
): Promise<Pick<DiffView, "files" | "patch" | "truncated">> {
  const counts = await git(top, [...DIFF, "--numstat", "-z", ...range, "--", ...without]);
  const files = [...counts.matchAll(RECORD)]
    .map(([, added, removed, from, path = ""]): DiffFile => {
      return {
        path,
        from,
        added: Number(added) || 0,
        removed: Number(removed) || 0,
        binary: added === "-",
      };
    })
    .filter(({ path }) => path === (file ?? path));
  if (files.length === 0) return { files, patch: "", truncated: false };
  const chosen = file === undefined ? [] : [files[0]?.from ?? file, file];
  const pathspecs = [...without, ...chosen.map((path) => `:(literal)${path}`)];
  const patch = await git(top, [...DIFF, "--patch", ...range, "--", ...pathspecs]);
  return { files, patch: patch.slice(0, LONGEST_PATCH), truncated: patch.length > LONGEST_PATCH };
}
