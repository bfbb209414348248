import { existsSync, readFileSync, type Stats } from "node:fs";
import path from "node:path";
import { toBytes, toText } from "../../git/status.ts";
import { readText } from "../../system/files.ts";
import type { FileTree } from "../workspace.ts";
import { locatorOf } from "./file-names.ts";
import { INSTALLED } from "./kinds.ts";
import { replacePath } from "./redirect.ts";

export const LEAVE_OUT = Symbol("leave out");

const LARGEST_READ_BYTES = 32 * 1024 ** 2;
/** Where installers write the project's own path: scripts, editable installs and state files. */
const POINTERS =
  /(?:^|\/)(?:\.?bin\/[^/]+|pyvenv\.cfg|node_modules\/\.[^/]+|direct_url\.json|site-packages\/[^/]+\.(?:pth|egg-link|py))$/;
/** Yarn's map of packages, which finds a shared cache by a relative path. */
const YARN_MAP = /(?:^|\/)\.pnp\.(?:c?js|data\.json)$/;
const LEADS_OUTSIDE = /"packageLocation": "(?:\.\.\/|[^"]*__virtual__\/[^/]+\/(?![01]\/))/;
/** What a build has downloaded, and would not make again. */
const DOWNLOADED = /\/(?:_deps\/[^/]+-src|vcpkg_installed)\//;

/**
 * Gives a function that says what the copy of one of the checkout's files must hold, so that it
 * leads into the workspace. `undefined` means that the file is right as it is.
 */
export function contentRedirector({ checkout, directory }: FileTree) {
  const at = locatorOf(checkout.top);
  // A path such as `/app` also occurs in text that means something else.
  const isDistinctive = path.dirname(checkout.top) !== "/";
  const builds = new Map<string, string | undefined>();
  const buildAround = (name: string): string | undefined => {
    if (name === ".") return undefined;
    const folder = path.dirname(name);
    if (!builds.has(folder)) {
      builds.set(folder, topKnownToBuild(checkout.top, toText(folder)) ?? buildAround(folder));
    }
    return builds.get(folder);
  };

  return (name: string, { size, mode }: Stats): Buffer | typeof LEAVE_OUT | undefined => {
    const isInstalled = INSTALLED.test(name);
    const buildTop = isInstalled ? undefined : buildAround(name);
    const isBuilt = buildTop !== undefined && !DOWNLOADED.test(name);
    const isProgram = (mode & 0o111) !== 0;
    if (size > LARGEST_READ_BYTES) return isBuilt && isProgram ? LEAVE_OUT : undefined;
    const mayPoint = POINTERS.test(name) || YARN_MAP.test(name) || (isDistinctive && !isInstalled);
    if (!mayPoint && buildTop === undefined) return undefined;

    const content = readFileSync(at(name));
    if (YARN_MAP.test(name) && LEADS_OUTSIDE.test(content.toString())) return LEAVE_OUT;
    const tops = [...new Set([buildTop ?? checkout.top, checkout.top])];
    const named = tops.filter((top) => content.includes(top));
    if (content.includes(0))
      return isBuilt && (isProgram || named.length > 0) ? LEAVE_OUT : undefined;
    if (named.length === 0) return undefined;
    const text = replacePath(content.toString("latin1"), named.map(toBytes), toBytes(directory));
    return Buffer.from(text, "latin1");
  };
}

/** If CMake or Meson builds in this folder, the checkout's path as it knows it: maybe by a link. */
function topKnownToBuild(top: string, folder: string): string | undefined {
  const cache = readText(path.join(top, folder, "CMakeCache.txt"));
  if (cache === undefined)
    return existsSync(path.join(top, folder, "build.ninja")) ? top : undefined;
  const known = /^CMAKE_CACHEFILE_DIR:INTERNAL=(.+)$/m.exec(cache)?.[1] ?? "";
  const knownTop = path.resolve(known, path.relative(path.join(top, folder), top));
  return path.join(knownTop, folder) === known ? knownTop : top;
}
