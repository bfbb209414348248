import type { Item } from "../../schemas/backlog.ts";
import { firstCompletion } from "../../schemas/item-facts.ts";
import { tryGit } from "../git/git.ts";
import { commitsFrom, LOG } from "../git/trees.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { itemIdIn } from "./trailers.ts";

const DAY_MS = 86_400_000;

/** The newest commit that the checkout's branch has for each of these done items, by item id. */
export async function findCommits(
  paths: BacklogPaths,
  items: Item[],
): Promise<Map<string, string>> {
  const first = firstCompletion(items);
  if (!paths.checkout || first === Infinity) return new Map();
  const since = `--since=${new Date(first - DAY_MS).toISOString()}`;
  const { stdout } = await tryGit(paths.projectPath, [
    ...LOG,
    "--reverse",
    since,
    "--grep=^Rauf-Item: ",
  ]);
  const wanted = new Set(items.map(({ id }) => id));
  return new Map(
    commitsFrom(stdout).flatMap(({ sha, message }) => {
      const id = itemIdIn(message, paths.name);
      return id !== undefined && wanted.has(id) ? [[id, sha]] : [];
    }),
  );
}
