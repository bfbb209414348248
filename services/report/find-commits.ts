import type { Item } from "../../schemas/backlog.ts";
import { tryGit } from "../git/git.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { firstCompletion } from "./run-history.ts";

const DAY_MS = 86_400_000;
const trailer = (key: string) => `%(trailers:key=${key},valueonly,separator=%x2c)`;

/** The commits of done items whose logs are gone, as in a fresh clone, by item id. */
export async function findCommits(
  paths: BacklogPaths,
  items: Item[],
): Promise<Map<string, string>> {
  const first = firstCompletion(items);
  if (!paths.checkout || first === Infinity) return new Map();
  const { stdout } = await tryGit(paths.projectPath, [
    "log",
    "--reverse",
    "--no-show-signature",
    `--since=${new Date(first - DAY_MS).toISOString()}`,
    `--format=%H%x00${trailer("Rauf-Backlog")}%x00${trailer("Rauf-Item")}`,
  ]);
  const commits = stdout.split("\n").map((line) => line.split("\0"));
  return new Map(
    commits.flatMap(([sha, backlog, id]) =>
      sha && id && backlog === paths.name ? [[id, sha]] : [],
    ),
  );
}
