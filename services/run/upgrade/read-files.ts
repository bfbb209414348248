import { existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import { someOf } from "../../../schemas/text.ts";
import { filesToTree } from "../../attempt/files-to-tree.ts";
import { notice, type Site } from "../../attempt/site.ts";
import { hasPrivateName } from "../../checks/files/private-files.ts";
import { contentOf } from "../../checks/files/screening.ts";
import { fieldsOf } from "../../git/git.ts";
import { readSettings } from "../../git/settings.ts";
import { pathTest } from "../../git/status.ts";
import { treeOf } from "../../git/trees.ts";
import { ownPaths } from "../../store/own-paths.ts";
import { setFilesAside } from "../../store/set-aside.ts";
import { remove } from "../../system/files.ts";
import { secretsInText } from "../../system/secrets.ts";
import type { Change } from "../../workspace/changes.ts";
import { type FileTree, gitOnFiles } from "../../workspace/workspace.ts";
import { filesOfFormat1, type SlotRecord } from "../../store/format-1.ts";

/** The checkout or a worktree. */
export interface Folder {
  directory: string;
  /** Has its index. */
  gitDir: string;
  head?: string;
}

interface ReadOptions {
  base: string;
  record?: Partial<SlotRecord>;
  messages?: string[];
  counts?: (change: Change) => boolean;
}

/** Makes a screened tree of a folder's files, without those that are the user's. */
export async function readFiles(site: Site, { directory, gitDir }: Folder, request: ReadOptions) {
  const { paths, checkout, settings } = site;
  const { base, record, messages, counts = () => true } = request;
  const { itemId = "worktree", protectedPaths = [], inPlace = false } = record ?? {};
  const files = scratchFiles(site, directory);
  await gitOnFiles(files, ["read-tree", base]);

  // A sparse checkout, or the user, has told git to overlook these.
  const listed = await gitOnFiles(files, ["ls-files", "-z", "-v"], {
    index: path.join(gitDir, "index"),
  });
  const isOverlooked = pathTest(
    fieldsOf(listed).flatMap((line) => (/^[Sa-z]/.test(line) ? line.slice(2) : [])),
  );
  const isProtected = pathTest(protectedPaths);
  // What a worktree once had as its own may since have been committed by another item.
  const isUsers = ({ path: name, kind }: Change) =>
    isOverlooked(name) || (isProtected(name) && (inPlace || kind === "added"));
  // The agent may have committed them or removed their ignore rule, which hides them from screening.
  const secrets = protectedPaths
    .filter(hasPrivateName)
    .flatMap((name) => secretsInText(String(contentOf(path.join(checkout.top, name)) ?? ""), true));

  const left = await filesToTree(
    { ...site, settings: { ...settings, secrets: [...settings.secrets, ...secrets] } },
    files,
    {
      base,
      messages,
      gitSettings: await readSettings(checkout),
      counts: (change) => !isUsers(change) && counts(change),
    },
  );
  const ownEdits = left.ownEdits.filter(
    (name) => name !== ownPaths(paths).backlog && existsSync(path.join(directory, name)),
  );
  const heldBack = [...left.heldBack.map((file) => file.path), ...ownEdits];
  const toKeep = [
    ...left.heldBack.filter(({ keep }) => keep).map((file) => file.path),
    ...ownEdits,
  ];
  if (heldBack.length > 0) {
    const folder = setFilesAside(paths, itemId, directory, toKeep);
    const copies = toKeep.length > 0 ? ` Copies are in ${folder}` : "";
    notice(site, `Left out, since no commit may hold them: ${someOf(heldBack)}.${copies}`);
  }
  const tree = left.tree ?? (await treeOf(checkout.top, base));
  const isLeftOut = (name: string) =>
    pathTest(heldBack)(name) || isUsers({ path: name, bytes: name, kind: "modified" });
  return { ...left, tree, files, isLeftOut };
}

export function scratchFiles({ checkout }: Site, directory: string): FileTree {
  const records = path.join(filesOfFormat1(checkout).scratch, "records");
  remove(records);
  mkdirSync(records, { recursive: true });
  return { checkout, directory, records };
}
