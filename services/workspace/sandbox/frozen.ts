import { existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import type { Environment, SandboxNeeds, FrozenPath } from "../../../providers/provider.ts";
import { listDirectory, writeInPlace } from "../../system/files.ts";
import { expandPath } from "./find-paths.ts";
import { isLink } from "./keep-links.ts";

/** The agent's own program, and scripts that its settings may name, such as a status line's. */
const PROGRAMS = /^(bin|local|packages|scripts)$|\.(sh|py|[cm]?[jt]s)$/;

/** What is to be read-only in an agent's folders. A mount needs it to exist, so it is made if missing. */
export function frozenPaths(env: Environment, needs?: SandboxNeeds): string[] {
  const folders = (needs?.write ?? []).flatMap((text) => expandPath(text, env));
  const settings = (needs?.frozen ?? []).flatMap((setting) =>
    expandPath(setting.path, env).map((file) => ({ ...setting, path: file })),
  );
  const programs = folders.flatMap((folder) =>
    listDirectory(folder)
      .filter((name) => PROGRAMS.test(name))
      .map((name) => path.join(folder, name)),
  );
  settings.filter(({ path: file }) => !isLink(file) && !existsSync(file)).forEach(createBlank);
  return [...settings.map((setting) => setting.path), ...programs];
}

function createBlank({ path: file, blank }: FrozenPath): void {
  mkdirSync(blank === undefined ? file : path.dirname(file), { recursive: true, mode: 0o700 });
  if (blank !== undefined) writeInPlace(file, blank, { mode: 0o600 });
}
