import { fieldsOf, git } from "./git.ts";

/** A path, relative to the top of the working tree, that differs from HEAD. */
export interface Change {
  path: string;
  /** The name's bytes, one to a character. A name need not be valid UTF-8. */
  bytes: string;
  /** A nested repository is untracked, and has a name that ends with a slash. */
  untracked: boolean;
  staged: boolean;
  unstaged: boolean;
  inHead: boolean;
  /** It is in HEAD, and gone from the working tree or the index. */
  deleted: boolean;
  /** It is in the index, and not in the working tree. */
  missing: boolean;
  unmerged: boolean;
  /** A submodule that has uncommitted changes of its own. */
  dirtyInside: boolean;
  /** A repository that was staged as if it were a submodule. */
  newSubmodule: boolean;
}

export interface Survey {
  /** Absent before the first commit. */
  head?: string;
  /** Absent when HEAD is detached. */
  branch?: string;
  changes: Change[];
  /** A folder that is ignored whole is listed once, with a slash. */
  ignored: string[];
}

const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1, "!": 1, "#": 2 };

/** Everything about a working tree, from one call of git. */
export async function survey(directory: string): Promise<Survey> {
  const output = await git(
    directory,
    [
      ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
      ...["--untracked-files=all", "--ignored=matching", "--ignore-submodules=none"],
    ],
    { encoding: "latin1" },
  );
  const result: Survey = { changes: [], ignored: [] };
  for (const line of fieldsOf(output)) {
    const words = line.split(" ");
    const [kind = "", state = "", submodule = ""] = words;
    const bytes = words.slice(FIELDS_BEFORE_PATH[kind]).join(" ");
    const text = Buffer.from(bytes, "latin1").toString();
    if (kind === "!") result.ignored.push(text);
    else if (kind !== "#") result.changes.push(changeOf(text, bytes, kind, state, submodule));
    else if (state === "branch.oid" && text !== "(initial)") result.head = text;
    else if (state === "branch.head" && text !== "(detached)") result.branch = text;
  }
  return result;
}

/** Paths as git reads them with `-z`. */
export function pathList(changes: Pick<Change, "bytes">[]): Buffer {
  return Buffer.from(changes.map(({ bytes }) => `${bytes}\0`).join(""), "latin1");
}

/** A few names for a message. */
export function someOf(paths: string[], limit = 8): string {
  const more = paths.length > limit ? ` and ${paths.length - limit} more` : "";
  return paths.slice(0, limit).join(", ") + more;
}

function changeOf(path: string, bytes: string, kind: string, state: string, sub: string): Change {
  const untracked = kind === "?";
  const inHead = !untracked && !state.includes("A");
  return {
    path,
    bytes,
    untracked,
    staged: !untracked && state[0] !== ".",
    unstaged: untracked || state[1] !== ".",
    inHead,
    deleted: inHead && state.includes("D"),
    missing: kind === "1" && state[1] === "D",
    unmerged: kind === "u",
    dirtyInside: !untracked && /^S.(M.|.U)$/.test(sub),
    newSubmodule: !untracked && !inHead && sub.startsWith("S"),
  };
}
