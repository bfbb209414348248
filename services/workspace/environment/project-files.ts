import { existsSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { assertValid, parseJson } from "../../system/json-file.ts";
import { readUserText } from "../../system/user-text.ts";

const names = z.record(z.string(), z.unknown()).optional();

const manifestSchema = z.looseObject({
  packageManager: z.string().optional(),
  scripts: names,
  dependencies: names,
  devDependencies: names,
  optionalDependencies: names,
  workspaces: z.unknown().optional(),
});

export type Manifest = z.infer<typeof manifestSchema>;

/** The project's `package.json`, if it has one. */
export function readManifest(projectPath: string): Manifest | undefined {
  const file = path.join(projectPath, "package.json");
  const text = readUserText(file);
  if (text === undefined) return undefined;
  const manifest = parseJson(text, file);
  assertValid(manifest, manifestSchema, file, text);
  return manifest;
}

export function dependencyNames(manifest: Manifest): string[] {
  const { dependencies, devDependencies, optionalDependencies } = manifest;
  return Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies });
}

export function hasFile(folder: string, ...candidates: string[]): boolean {
  return candidates.some((name) => existsSync(path.join(folder, name)));
}

/** The project and the folders above it in its repository, where a workspace keeps its lock file. */
export function enclosingFolders(projectPath: string): string[] {
  const folders = [projectPath];
  for (let folder = projectPath; !hasFile(folder, ".git"); folder = path.dirname(folder)) {
    if (folder === path.dirname(folder)) return [projectPath];
    folders.push(path.dirname(folder));
  }
  return folders;
}

const MANAGER_OF_LOCK_FILE = {
  "pnpm-lock.yaml": "pnpm",
  "pnpm-workspace.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
  "npm-shrinkwrap.json": "npm",
};

export const NODE_LOCK_FILES = Object.keys(MANAGER_OF_LOCK_FILE);

export function nodePackageManager(projectPath: string): string {
  for (const folder of enclosingFolders(projectPath)) {
    const declared = /^(npm|pnpm|yarn|bun)@/.exec(readManifest(folder)?.packageManager ?? "");
    const locked = Object.entries(MANAGER_OF_LOCK_FILE).find(([file]) => hasFile(folder, file));
    const manager = declared?.[1] ?? locked?.[1];
    if (manager) return manager;
  }
  return "npm";
}
