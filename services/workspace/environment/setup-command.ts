import type { Profile } from "../../../schemas/marker.ts";
import {
  dependencyNames,
  enclosingFolders,
  hasFile,
  NODE_LOCK_FILES,
  nodePackageManager,
  readManifest,
} from "./project-files.ts";

const PYTHON_INSTALLS = {
  "uv.lock": "uv sync --frozen",
  "poetry.lock": "poetry install --no-interaction",
  "Pipfile.lock": "pipenv sync --dev",
};

/** The names of the files whose change means that a worktree's set-up runs again. */
export const LOCK_FILES = [
  "package.json",
  ...NODE_LOCK_FILES,
  "pyproject.toml",
  "requirements.txt",
  ...Object.keys(PYTHON_INSTALLS),
  "go.mod",
  "go.sum",
  "Cargo.toml",
  "Cargo.lock",
];

/**
 * Installs a fresh worktree's dependencies without writing a lock file, which would end up in an
 * item's commit. Empty if there is nothing to install: Go and Cargo fetch as they build.
 */
export function defaultSetupCommand(profile: Profile | undefined, projectPath: string): string {
  const inRepository = (file: string) =>
    enclosingFolders(projectPath).some((folder) => hasFile(folder, file));
  const python = Object.entries(PYTHON_INSTALLS).find(
    ([file]) => hasFile(projectPath, "pyproject.toml", "Pipfile") && inRepository(file),
  );
  const node = hasNodeDependencies(projectPath)
    ? nodeInstall(profile?.packageManager ?? nodePackageManager(projectPath), inRepository)
    : undefined;
  return [node, python?.[1]].filter(Boolean).join(" && ");
}

function hasNodeDependencies(projectPath: string): boolean {
  if (!hasFile(projectPath, "package.json")) return false;
  return enclosingFolders(projectPath).some((folder) => {
    const manifest = readManifest(folder) ?? {};
    const isWorkspace = manifest.workspaces !== undefined || hasFile(folder, "pnpm-workspace.yaml");
    return isWorkspace || dependencyNames(manifest).length > 0;
  });
}

function nodeInstall(manager: string, inRepository: (file: string) => boolean): string {
  switch (manager) {
    case "pnpm":
      return `pnpm install ${inRepository("pnpm-lock.yaml") ? "--frozen-lockfile" : "--no-lockfile"}`;
    case "yarn":
      return `yarn install ${inRepository(".yarnrc.yml") ? "--immutable" : "--pure-lockfile"}`;
    case "bun":
      return "bun install --no-save";
    default:
      // Unlike `npm ci`, this keeps what a reused worktree has already.
      return "npm install --no-save --no-audit --no-fund";
  }
}
