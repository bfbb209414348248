import { git } from "../../git/git.ts";
import { groupBy } from "../../system/group-by.ts";
import { DEPENDENCY_FOLDER, FIXTURE_FOLDER, TEST_FOLDER } from "../file-kinds.ts";
import type { ChangedFile, UnfitFile, Screening } from "./screening.ts";

/** Marks a virtual environment, a cache or a build folder, whatever that is called. */
const MARKER = /(?<=\/)(?:pyvenv\.cfg|CACHEDIR\.TAG|CMakeCache\.txt)$/;
const LEFT_BY_A_TOOL = /node_modules\/\./;
const LARGEST_FIXTURE = 100;

/** Finds the dependency and cache folders that the base commit does not have. */
export async function dependencyFolders({
  checkout,
  base,
  files,
}: Screening): Promise<UnfitFile[]> {
  const added = files.filter(({ isNew }) => isNew);
  const marked = added.flatMap(({ path }) => (MARKER.test(path) ? path.replace(MARKER, "") : []));
  const folders = [...groupBy(added, ({ path }) => folderOf(path, marked))].flatMap(
    ([folder, inside]) => (folder && !isFixture(folder, inside) ? folder : []),
  );
  if (folders.length === 0) return [];

  const inBase = await git(checkout.top, ["cat-file", "--batch-check=%(objecttype)"], {
    input: folders.map((folder) => `${base}:${folder.replaceAll("\n", " ")}\n`).join(""),
  });
  const answers = inBase.split("\n");
  return folders
    .filter((_, index) => answers[index]?.endsWith(" missing"))
    .map((path) => ({
      path,
      action: "drop",
      problem:
        "dependencies and caches are not committed. Ignore this in .gitignore, or delete it.",
    }));
}

/** The outermost such folder around a file. */
function folderOf(file: string, marked: string[]): string | undefined {
  const match = DEPENDENCY_FOLDER.exec(file);
  const named = match ? [file.slice(0, match.index + match[0].length)] : [];
  return [...named, ...marked.filter((folder) => file.startsWith(folder))].toSorted()[0];
}

/** Tests of module resolution have small `node_modules` folders that someone wrote. */
function isFixture(folder: string, inside: ChangedFile[]): boolean {
  return (
    (TEST_FOLDER.test(folder) || FIXTURE_FOLDER.test(folder)) &&
    inside.length <= LARGEST_FIXTURE &&
    inside.every(
      ({ path, forced }) =>
        forced || (folder.endsWith("node_modules/") && !LEFT_BY_A_TOOL.test(path)),
    )
  );
}
