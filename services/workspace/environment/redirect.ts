import type { FileTree } from "../workspace.ts";
import { readRecord } from "./record.ts";

/** The variables by which a tool could find the checkout's code instead of the workspace's. */
const SEARCH_PATHS = ["PATH", "NODE_PATH", "PYTHONPATH", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"];
/** A path starts a word, or follows a URL's scheme or a compiler's flag such as `-I`. */
const PATH_START = String.raw`(?:(?<![\w./-])|(?<=:/{2,3})|(?<=[\s"'=,;]-[A-Za-z]{1,9}))`;

/** The text with each path into the checkout leading into the workspace instead. */
export function redirectPaths({ checkout, directory }: FileTree, text: string): string {
  return replacePath(text, [checkout.top], directory);
}

export function replacePath(text: string, folders: string[], replacement: string): string {
  const anyFolder = folders.map((folder) => folder.replace(/\W/g, "\\$&")).join("|");
  const pattern = new RegExp(`${PATH_START}(?:${anyFolder})(?![\\w.-])`, "g");
  return text.replace(pattern, () => replacement);
}

/** What to add to the variables of a command in the workspace. */
export function redirectedVariables(files: FileTree): Record<string, string | undefined> {
  const searchPaths = SEARCH_PATHS.flatMap((name) => {
    const value = process.env[name];
    return value === undefined ? [] : [[name, redirectPaths(files, value)] as const];
  });
  return { ...Object.fromEntries(searchPaths), ...readRecord(files)?.variables };
}
