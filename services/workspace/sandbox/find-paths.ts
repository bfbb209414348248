import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import type { Environment } from "../../../providers/provider.ts";

/** Where tools look when their variable is not set. */
const DEFAULTS: Environment = {
  XDG_CACHE_HOME: "~/.cache",
  XDG_CONFIG_HOME: "~/.config",
  XDG_DATA_HOME: "~/.local/share",
  XDG_STATE_HOME: "~/.local/state",
  CARGO_HOME: "~/.cargo",
  GOMODCACHE: "$GOPATH/pkg/mod",
  GOPATH: "~/go",
  GRADLE_USER_HOME: "~/.gradle",
  PNPM_HOME: "$XDG_DATA_HOME/pnpm",
  npm_config_cache: "~/.npm",
};

/**
 * The absolute paths that a text stands for, which may start with `~` or `$NAME`. A variable can
 * hold several paths, an address such as `unix:///run/docker.sock`, or no path at all.
 */
export function expandPath(text: string, env: Environment): string[] {
  const [, name, rest = ""] = /^\$(\w+)(.*)$/s.exec(text) ?? [];
  if (name !== undefined) {
    const values = (env[name] || DEFAULTS[name] || "")
      .replace(/^unix:(path=)?|^\w+:\/\/.*/, "")
      .split(/[:,]/);
    return values
      .flatMap((value) => expandPath(value, { ...env, [name]: undefined }))
      .map((file) => path.join(file, rest));
  }
  const file = text.replace(/^~(?=\/|$)/, homedir);
  return path.isAbsolute(file) ? [path.resolve(file)] : [];
}

/** Where a path leads, or `undefined` if there is nothing that this user can reach. */
export function realPath(file: string): string | undefined {
  try {
    return realpathSync.native(file);
  } catch {
    return undefined;
  }
}

/** Only absolute folders count: the others would lead into a project. */
export function findProgram(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(":")
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name))
    .find(existsSync);
}
