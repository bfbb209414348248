// A local installation leaves no file in the repository: git is told to ignore rauf's, in this clone alone.
import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import type { Marker } from "../../schemas/marker.ts";
import { shellWord } from "../../schemas/text.ts";
import { git } from "../git/git.ts";
import { exclude } from "../landing/own-files.ts";
import { requireCheckout } from "../landing/readiness.ts";
import { gitIn } from "../git/checkout.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { readMarker } from "../store/settings.ts";
import type { InstallAction } from "./file-plan.ts";
import { missingIgnores } from "./verify-outputs.ts";

const OWN_FILES = [".rauf.json", "**/.rauf/", "**/backlog.json"];

/** Ignoring a file does nothing once git tracks it, and a shared installation has text in the user's files. */
export async function assertCanBeLocal(paths: BacklogPaths): Promise<void> {
  const { projectPath } = paths;
  requireCheckout(paths);
  const marker = readMarker(paths);
  const tracked = await git(projectPath, ["ls-files", "--", ".rauf", ".rauf.json"]);
  const steps = [
    ...(marker && !marker.local ? [`rauf uninstall ${shellWord(projectPath)}`] : []),
    ...(tracked
      ? [`${gitIn({ top: projectPath })} rm -r --cached --ignore-unmatch .rauf .rauf.json`]
      : []),
  ];
  if (steps.length === 0) return;
  throw new RaufError(
    "CONFLICT",
    `rauf's files are in this repository already. Take them out, commit that, and try again:\n  ${steps.join("\n  ")}`,
  );
}

export function hideFromGit(
  paths: BacklogPaths,
  { profile }: Marker,
  actions: InstallAction[],
): void {
  const checkout = requireCheckout(paths);
  const folder = path.join("/", path.relative(checkout.top, paths.projectPath), "/");
  const prefix = folder.replace(/[\\*?[]/g, "\\$&");
  const made = actions.flatMap(({ file, action }) =>
    action === "created" && !file.startsWith(".rauf") ? file : [],
  );
  exclude(checkout, "rauf install --local", [
    ...[...OWN_FILES, ...made].map((pattern) => prefix + pattern),
    ...missingIgnores(profile?.verify ?? "", ""),
  ]);
}
