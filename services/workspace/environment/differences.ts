import path from "node:path";
import { oneLine, someOf } from "../../../schemas/text.ts";
import type { Checkout } from "../../git/checkout.ts";
import { fieldsOf, git } from "../../git/git.ts";
import { toBytes, toText } from "../../git/status.ts";
import { isRuntimeFile } from "../../store/runtime-files.ts";
import type { Workspace } from "../workspace.ts";
import { locatorOf, statOf } from "./file-names.ts";
import { extraFlags, pipInstall } from "./install-command.ts";
import {
  commandIn,
  findInstallations,
  type Installation,
  isInstalledIn,
  lockFilesOf,
  PYTHON_LOCK_FILES,
} from "./installations.ts";
import { BYTECODE } from "./kinds.ts";
import { enclosingFolders, hasFile, NODE_LOCK_FILES, nodePackageManager } from "./project-files.ts";
import { readRecord } from "./record.ts";

/** Sentences on what the checkout has and the workspace lacks, for a verify that fails only there. */
export async function describeDifferences(workspace: Workspace): Promise<string[]> {
  const status = [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--ignored",
    "--untracked-files=normal",
  ];
  const entries = fieldsOf(await git(workspace.checkout.top, ["--no-optional-locks", ...status]));
  const withCode = (code: RegExp) =>
    entries
      .filter((entry) => code.test(entry))
      .map((entry) => entry.slice(3))
      .filter((file) => !isRuntimeFile(file) && !/(?:^|\/)backlog\.json$/.test(file));
  const record = readRecord(workspace);
  const tooLarge = record?.tooLarge.map(toText) ?? [];
  const at = locatorOf(workspace.directory);
  const notCopied = withCode(/^!!/)
    .map((file) => file.replace(/\/$/, ""))
    .filter(
      (file) => !statOf(at(toBytes(file))) && !BYTECODE.test(file) && !tooLarge.includes(file),
    );
  return [
    ...sentence(
      "The workspace lacks these untracked files",
      withCode(/^\?\?/),
      "Commit or ignore those that verify needs.",
    ),
    ...sentence(
      "The workspace lacks your uncommitted changes to",
      withCode(/^[^?!]/),
      "Commit those that verify needs.",
    ),
    ...sentence(
      "These paths are over 2 GB and were not copied",
      tooLarge,
      "Make or link them in options.setup.",
    ),
    ...sentence(
      "These ignored paths were not copied",
      notCopied,
      "If you have a .worktreeinclude, add those that verify needs.",
    ),
    ...sentence(
      "Set-up made the workspace's own",
      record?.setup?.made.map(toText) ?? [],
      "They may differ from yours.",
    ),
  ];
}

/** What to tell the user when landed work has changed these paths, from the top. */
export function dependencyAdvice(
  { top }: Checkout,
  projectPath: string,
  changedPaths: string[],
): string | undefined {
  const outdated = findInstallations(top, projectPath, changedPaths).flatMap((installation) => {
    const changed = lockFilesOf(installation, changedPaths).filter((file) => isDecisive(top, file));
    const command =
      changed.length > 0 && updateCommand(path.join(top, installation.folder), installation);
    if (!command) return [];
    const way = path.relative(projectPath, path.join(top, installation.folder));
    return [{ changed, command: commandIn(way, command) }];
  });
  if (outdated.length === 0) return undefined;
  const files = oneLine(someOf([...new Set(outdated.flatMap(({ changed }) => changed))]));
  const commands = outdated.map(({ command }) => command).join(" && ");
  return `Landed work changed ${files}, so your checkout's dependencies may be out of date. Run: ${commands}`;
}

/** Beside a lock file, a manifest that changed alone has not changed the dependencies. */
function isDecisive(top: string, file: string): boolean {
  const folders = enclosingFolders(path.dirname(path.join(top, file)));
  const isLocked = (locks: string[]) => folders.some((folder) => hasFile(folder, ...locks));
  if (path.basename(file) === "package.json") return !isLocked(NODE_LOCK_FILES);
  return path.basename(file) !== "pyproject.toml" || !isLocked(PYTHON_LOCK_FILES);
}

function updateCommand(folder: string, { language }: Installation): string | undefined {
  if (language === "node") {
    return isInstalledIn(folder, language) ? `${nodePackageManager(folder)} install` : undefined;
  }
  if (hasFile(folder, "uv.lock")) return ["uv sync", ...extraFlags(folder, "--extra=")].join(" ");
  if (hasFile(folder, "poetry.lock")) return "poetry install";
  if (hasFile(folder, "Pipfile.lock")) return "pipenv sync --dev";
  const plain = hasFile(folder, "requirements.txt") ? "pip install -r requirements.txt" : undefined;
  return pipInstall(folder, folder) ?? plain;
}

function sentence(start: string, files: string[], advice: string): string[] {
  return files.length === 0 ? [] : [`${start}: ${oneLine(someOf(files))}. ${advice}`];
}
