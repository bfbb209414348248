import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { messageOf, RaufError } from "../../schemas/error.ts";
import { type Marker, markerSchema } from "../../schemas/marker.ts";
import { BacklogStore } from "../backlog/store.ts";
import { effectiveConfig } from "../store/edit-config.ts";
import { type BacklogPaths, resolvePaths } from "../store/paths.ts";
import { requireMarker } from "../store/settings.ts";
import { readOwnJson } from "../system/json-file.ts";
import { branchStatus } from "./branch-status.ts";

const DEEPEST_BACKLOG = 5;
const NOT_SEARCHED = new Set(["node_modules", "vendor", "target", "dist", "build", "venv"]);

export interface DiscoveredProject {
  /** The folder's name. */
  id: string;
  path: string;
  name: string;
  /** Absent if it cannot be read. `error` then says why. */
  marker?: Marker;
  error?: string;
}

/** `--root`, else the config's `rootDirectory`, else the current folder. */
export function projectsRoot(given?: string): string {
  const root = path.resolve(given ?? effectiveConfig().rootDirectory ?? ".");
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory()) return root;
  throw new RaufError(
    "FILE_NOT_FOUND",
    `${root} is not a folder. Give --root the folder that holds your projects, or run: rauf config set rootDirectory DIR`,
  );
}

/** The projects that are `root` or lie directly in it, but for those with `ignoreInTool`. */
export function projectFolders(root: string): string[] {
  const folders = [root, ...entriesOf(root).map(({ name }) => path.join(root, name))];
  return [...new Set(folders.filter(isShown).map((folder) => realpathSync(folder)))];
}

export function discoverProjects(root: string): DiscoveredProject[] {
  return projectFolders(root).map((folder) => describe(folder));
}

/** Every backlog of a project, its default one first. */
export function findBacklogRoots(projectPath: string): BacklogPaths[] {
  const search = (folder: string, depth: number): string[] => {
    // A link may lead out of the project.
    const entries = entriesOf(folder).filter((entry) => depth === 0 || !entry.isSymbolicLink());
    const has = (name: string) => entries.some((entry) => entry.name === name);
    if (depth > 0 && (has(".rauf.json") || has(".git"))) return [];
    const inState = has(".rauf") && existsSync(path.join(folder, ".rauf", "backlog.json"));
    const own = depth === 0 && inState ? [".rauf"] : inState || has("backlog.json") ? [folder] : [];
    const below = entries
      .filter((entry) => entry.isDirectory() && depth < DEEPEST_BACKLOG)
      .filter(({ name }) => !name.startsWith(".") && !NOT_SEARCHED.has(name))
      .flatMap(({ name }) => search(path.join(folder, name), depth + 1));
    return [...own, ...below];
  };
  return search(projectPath, 0).map((root) => resolvePaths(projectPath, root));
}

/** A project with the status of each of its backlogs, named as `--backlog` takes them. */
export async function projectStatus(folder: string) {
  const stores = findBacklogRoots(folder).map((paths) => new BacklogStore(paths));
  const { marker: _marker, ...project } = describe(folder, stores);
  const backlogs = stores.map(async (store) => ({
    backlog: path.relative(folder, store.paths.root) || ".",
    status: (await branchStatus(store)).status,
  }));
  return { ...project, backlogs: await Promise.all(backlogs) };
}

function isShown(folder: string): boolean {
  const marker = path.join(folder, ".rauf.json");
  return existsSync(marker) && !readOwnJson(marker, markerSchema)?.options?.ignoreInTool;
}

/** One broken project must not hide the others. */
function describe(folder: string, open: BacklogStore[] = []): DiscoveredProject {
  const id = path.basename(folder);
  const project: DiscoveredProject = { id, path: folder, name: id };
  try {
    const paths = resolvePaths(folder);
    project.marker = requireMarker(paths);
    const store = open.find((one) => one.paths.root === paths.root) ?? new BacklogStore(paths);
    if (existsSync(paths.backlog)) project.name = store.read().project || id;
  } catch (error) {
    project.error = messageOf(error);
  }
  return project;
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // Another user's folder, such as a container's volume.
    return [];
  }
}
