import { existsSync, lstatSync, mkdirSync, readlinkSync, symlinkSync } from "node:fs";
import path from "node:path";
import type { Environment, SandboxNeeds } from "../../../providers/provider.ts";
import { isInside, remove, writeInPlace } from "../../system/files.ts";
import { expandPath } from "./expand-path.ts";

/**
 * Prepares an agent's settings for being mounted read-only, which takes a file or folder that
 * exists. A link cannot be mounted, only what it leads to: the function that this returns puts
 * back each link that was replaced.
 */
export function freezeSettings(env: Environment, needs?: SandboxNeeds): () => void {
  const state = (needs?.write ?? []).flatMap((text) => expandPath(text, env));
  const links = new Map<string, string>();
  for (const text of needs?.frozen ?? []) {
    const [file] = expandPath(text, env);
    if (!file || !state.some((folder) => isInside(folder, file))) continue;
    if (isLink(file)) links.set(file, readlinkSync(file));
    else if (!existsSync(file)) createEmpty(file, text.endsWith("/"));
  }
  return () => {
    for (const [file, target] of links) {
      if (isLink(file) && readlinkSync(file) === target) continue;
      remove(file);
      symlinkSync(target, file);
    }
  };
}

function isLink(file: string): boolean {
  return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

function createEmpty(file: string, isFolder: boolean): void {
  mkdirSync(isFolder ? file : path.dirname(file), { recursive: true, mode: 0o700 });
  if (!isFolder) writeInPlace(file, /\.jsonc?$/.test(file) ? "{}\n" : "", { mode: 0o600 });
}
