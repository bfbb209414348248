import type { FileTree } from "../workspace.ts";

/** The variables by which a tool could find the checkout's code instead of the workspace's. */
const SEARCH_PATHS = ["PATH", "NODE_PATH", "PYTHONPATH", "VIRTUAL_ENV"];

/** The text with each path into the checkout leading into the workspace instead. */
export function redirectPaths({ checkout, directory }: FileTree, text: string): string {
  const top = new RegExp(`(?<![\\w./-])${checkout.top.replace(/\W/g, "\\$&")}(?![\\w.-])`, "g");
  return text.replace(top, () => directory);
}

export function redirectedVariables(files: FileTree): Record<string, string | undefined> {
  return Object.fromEntries(
    SEARCH_PATHS.flatMap((name) => {
      const value = process.env[name];
      return value === undefined ? [] : [[name, redirectPaths(files, value)]];
    }),
  );
}
