import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import type { Environment } from "../../../providers/provider.ts";
import { isInside, writeInPlace } from "../../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { TOOL_FOLDERS } from "./caches.ts";
import { expandPath, realPath } from "./find-paths.ts";
import { inOrder, type Rule, ruleAt } from "./rules.ts";

/** What ordinary programs need of `/run`: names, users, and the programs of NixOS. */
const SYSTEM = [
  "systemd/resolve",
  "systemd/userdb",
  "nscd",
  "media",
  "current-system",
  "opengl-driver",
].map((name) => `/run/${name}`);
const DATABASES = ["/run/postgresql", "/run/mysqld", "/run/redis", "/run/mongodb"];

/** bubblewrap's arguments for the file system that the rules describe. */
export function mountArguments(workspace: Workspace, rules: Rule[], env: Environment): string[] {
  const isStrict = workspace.settings.sandbox === "strict";
  const downloads = TOOL_FOLDERS.flatMap(({ readable = [] }) => readable);
  const needed = [...SYSTEM, ...(isStrict ? [] : DATABASES), ...downloads]
    .flatMap((text) => expandPath(text, env))
    .concat(programFolders(env), realPath("/etc/resolv.conf") ?? []);
  const shown = inOrder([...stillShown(rules, needed), ...rules]);
  const mounts = withPinnedFolders(overCheckout(workspace, shown));
  const empty = ownFile(workspace, "empty", "");
  return mounts.flatMap(({ path: target, access, source = target }) => {
    if (access === "none") {
      const isFolder = statSync(target, { throwIfNoEntry: false })?.isDirectory();
      return isFolder ? ["--tmpfs", target] : ["--ro-bind", empty, target];
    }
    if (access === "read") return ["--ro-bind-try", source, target];
    return [isInside("/dev", target) ? "--dev-bind-try" : "--bind-try", source, target];
  });
}

/** Version managers and `npx` keep programs in folders that are hidden or replaced. */
function programFolders(env: Environment): string[] {
  const programs = process.argv
    .slice(0, 2)
    .flatMap((file) => realPath(file) ?? [])
    .map((file) => path.dirname(file));
  return [...expandPath("$PATH", env), ...programs].flatMap((folder) => [
    folder,
    // A program needs the rest of its installation.
    folder.replace(/(?<=\/node_modules)\/.*|(?<=.)\/bin$/, ""),
  ]);
}

function stillShown(rules: Rule[], files: string[]): Rule[] {
  return files.flatMap((file) => {
    const source = realPath(file);
    // The last name may be a link, which is hidden too.
    const target = path.join(realPath(path.dirname(file)) ?? "/", path.basename(file));
    const rule = ruleAt(rules, target);
    const isCovered = rule?.access === "none" || rule?.source !== undefined;
    return source && isCovered ? [{ path: target, access: "read", source }] : [];
  });
}

/** Makes the checkout's path lead to the workspace. */
function overCheckout(workspace: Workspace, rules: Rule[]): Rule[] {
  const { checkout } = workspace;
  const real = (file: string) => realPath(file) ?? file;
  const [top, directory] = [real(checkout.top), real(workspace.directory)];
  const commonDir = real(checkout.commonDir);
  // A repository of dotfiles has all of HOME in it.
  if (isInside(top, real(homedir())) || isInside(top, directory)) return rules;

  // Submodules borrow their objects from here.
  const modules = path.join(commonDir, "modules");
  const shown: Rule[] = existsSync(modules) ? [{ path: modules, access: "read" }] : [];
  // The borrowed objects get another path. At their own, the clone would find its own objects and
  // take them for borrowed ones, which `git gc` deletes.
  const alternates = ".git/objects/info/alternates";
  if (existsSync(path.join(directory, alternates))) {
    const objects = path.dirname(ownFile(workspace, "objects/empty", ""));
    const source = ownFile(workspace, "alternates", `${objects}\n`);
    shown.push(
      { path: real(objects), access: "read", source: path.join(commonDir, "objects") },
      { path: path.join(directory, alternates), access: "read", source },
      { path: path.join(top, alternates), access: "read", source },
    );
  }
  return inOrder([
    ...rules.filter((rule) => !isInside(top, rule.path)),
    // Its settings can hold a token, in the address of a remote.
    ...(isInside(top, commonDir) ? [] : [{ path: commonDir, access: "none" } as const]),
    { path: top, access: "write", source: directory },
    ...shown,
  ]);
}

/** A folder that holds a protected path could be renamed, and another made. A mount cannot. */
function withPinnedFolders(rules: Rule[]): Rule[] {
  const pins = rules.flatMap((rule) => {
    const outer = ruleAt(rules, path.dirname(rule.path));
    const isRepository = rule.path.includes("/.git/objects/");
    if (outer?.access !== "write" || outer.source || isRepository) return [];
    const names = path.relative(outer.path, path.dirname(rule.path)).split("/");
    return names.map((_, index): Rule => ({
      path: path.join(outer.path, ...names.slice(0, index + 1)),
      access: "write",
    }));
  });
  return inOrder([...pins, ...rules]);
}

export function ownFile({ records }: Workspace, name: string, content: string): string {
  const file = path.join(records, "sandbox", name);
  writeInPlace(file, content, { sync: false });
  return file;
}
