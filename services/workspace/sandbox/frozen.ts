import { existsSync, lstatSync, mkdirSync, readlinkSync, symlinkSync } from "node:fs";
import path from "node:path";
import type { Environment, SandboxNeeds, Setting } from "../../../providers/provider.ts";
import { listDirectory, remove, writeInPlace } from "../../system/files.ts";
import { expandPath } from "./expand-path.ts";

/** The agent's own program, and scripts that its settings may name, such as a status line's. */
const PROGRAMS = /^(bin|local|packages|scripts)$|\.(sh|py|[cm]?[jt]s)$/;

export interface FrozenSettings {
  /** What is to be mounted read-only. */
  paths: string[];
  /** A link cannot be mounted, only what it leads to. This puts back each that was replaced. */
  restoreLinks(): void;
}

/** Prepares the settings in an agent's folders for a mount, which needs them to exist. */
export function freezeSettings(env: Environment, needs?: SandboxNeeds): FrozenSettings {
  const folders = (needs?.write ?? []).flatMap((text) => expandPath(text, env));
  const settings = (needs?.frozen ?? []).flatMap((setting) =>
    expandPath(setting.path, env).map((file) => ({ ...setting, path: file })),
  );
  const programs = folders.flatMap((folder) =>
    listDirectory(folder)
      .filter((name) => PROGRAMS.test(name))
      .map((name) => path.join(folder, name)),
  );
  const paths = [...settings.map((setting) => setting.path), ...programs];
  const links = new Map(paths.filter(isLink).map((file) => [file, readlinkSync(file)]));
  settings.filter(({ path: file }) => !links.has(file) && !existsSync(file)).forEach(createBlank);
  return {
    paths,
    restoreLinks() {
      for (const [file, target] of links) {
        if (isLink(file) && readlinkSync(file) === target) continue;
        remove(file);
        symlinkSync(target, file);
      }
    },
  };
}

function isLink(file: string): boolean {
  return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

function createBlank({ path: file, blank }: Setting): void {
  mkdirSync(blank === undefined ? file : path.dirname(file), { recursive: true, mode: 0o700 });
  if (blank !== undefined) writeInPlace(file, blank, { mode: 0o600 });
}
