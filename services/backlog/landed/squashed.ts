// A squash merge brings a commit's change to a branch without the commit.
import { git } from "../../git/git.ts";
import { AS_BYTES, pathTest, toBytes } from "../../git/status.ts";
import { ownPaths } from "../../store/own-paths.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { groupBy } from "../../system/group-by.ts";
import type { ItemCommit } from "./reverts.ts";

const RAW_LOG = [
  "log",
  "--ignore-missing",
  "--stdin",
  "--no-show-signature",
  "--raw",
  "--no-abbrev",
  "--no-renames",
  "-z",
  "--format=%H %ct",
];
const COMMIT_OR_FILE = /:\d+ \d+ (\w+) (\w+) \w\0([^\0]+)\0|(\w+) (\d+)\0/g;
const NO_BLOB = /^0+$/;

/** `unsure` is for files that have been changed on the branch since, but in another way. */
export type Presence = "present" | "absent" | "unsure";

interface FileVersion {
  sha: string;
  time: number;
  file: string;
  /** All zeros if the commit deletes the file. */
  blob: string;
  /** The blob that it replaced. */
  before: string;
}

/** Gives a test of whether the checkout's branch has the change of each of these commits, which are not on it. */
export async function presenceTest(paths: BacklogPaths, commits: ItemCommit[]) {
  const isOwn = pathTest(ownPaths(paths).all.map((name) => toBytes(name)));
  const shas = commits.map(({ sha }) => sha);
  const theirs = (await versionsIn(paths, "--no-walk", shas)).filter(({ file }) => !isOwn(file));
  const first = commits.reduce((least, { time }) => Math.min(least, time), Date.now());
  const since = `--since=${new Date(first).toISOString()}`;
  const ours = groupBy(await versionsIn(paths, since, ["HEAD"]), ({ file }) => file);
  const theirsByFile = groupBy(theirs, ({ file }) => file);
  const theirsByCommit = groupBy(theirs, ({ sha }) => sha);
  const passing = addedAndDeleted(theirs);

  return ({ sha, time }: ItemCommit): Presence => {
    const from = (versions: FileVersion[] = []) => versions.filter((one) => one.time >= time);
    const own = theirsByCommit.get(sha) ?? [];
    const lasting = own.filter(({ file }) => !passing.has(file));
    const files = (lasting.length > 0 ? lasting : own).flatMap(({ file }): Presence[] => {
      const [there, here] = [from(theirsByFile.get(file)), from(ours.get(file))];
      if (here.some(({ blob }) => there.some((one) => one.blob === blob))) return ["present"];
      // A file that a later item deleted may be in no squash.
      if (there.some((one) => one.sha !== sha && NO_BLOB.test(one.blob))) return [];
      return [here.some((one) => one.time > time) ? "unsure" : "absent"];
    });
    if (files.includes("absent")) return "absent";
    return files.includes("present") ? "present" : "unsure";
  };
}

/** Gives a function that says which of these commits, oldest first, one of the squashes has brought. */
export async function squashReader(paths: BacklogPaths, squashes: string[], commits: ItemCommit[]) {
  const shas = commits.map(({ sha }) => sha);
  const theirs = await versionsIn(paths, "--no-walk", shas);
  const ours = await versionsIn(paths, "--no-walk", squashes);
  const theirsByCommit = groupBy(theirs, ({ sha }) => sha);
  const passing = addedAndDeleted(theirs);

  // It follows each file back through the commits, from the squash's version to the one before it.
  return (squash: string): ItemCommit[] => {
    const versions = ours.filter(({ sha }) => sha.startsWith(squash));
    const start = new Map(versions.map(({ file, before }) => [file, before]));
    const reached = new Map(versions.map(({ file, blob }) => [file, blob]));
    const earlier = commits.filter(({ time }) => time <= (versions[0]?.time ?? 0));
    const brought: ItemCommit[] = [];
    for (const commit of earlier.toReversed()) {
      const own = theirsByCommit.get(commit.sha) ?? [];
      const steps = own.filter(
        ({ file, blob }) => blob === reached.get(file) && blob !== start.get(file),
      );
      const isWhole = own.every(({ file }) => start.has(file) || passing.has(file));
      if (steps.length === 0 || !isWhole) continue;
      for (const { file, before } of steps) reached.set(file, before);
      brought.unshift({ ...commit, isSquash: true });
    }
    return brought;
  };
}

/** A squash of these versions has no trace of such files. */
function addedAndDeleted(versions: FileVersion[]): Set<string> {
  const added = new Set(versions.flatMap(({ file, before }) => (NO_BLOB.test(before) ? file : [])));
  return new Set(
    versions.flatMap(({ file, blob }) => (NO_BLOB.test(blob) && added.has(file) ? file : [])),
  );
}

async function versionsIn(
  { checkout, projectPath }: BacklogPaths,
  limit: string,
  revisions: string[],
) {
  const input = `${revisions.join("\n")}\n`;
  const log = await git(checkout?.top ?? projectPath, [...RAW_LOG, limit], { input, ...AS_BYTES });
  const versions: FileVersion[] = [];
  let commit = { sha: "", time: 0 };
  for (const [, before = "", blob = "", file = "", sha, seconds] of log.matchAll(COMMIT_OR_FILE)) {
    if (sha) commit = { sha, time: Number(seconds) * 1000 };
    else versions.push({ ...commit, file, blob, before });
  }
  return versions;
}
