import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import { shellWord } from "../../schemas/text.ts";
import { findCheckout } from "../git/checkout.ts";
import { ifPresent, isInside } from "../system/files.ts";
import { safeName } from "../system/safe-name.ts";

/** The absolute paths that belong to one backlog. */
export type BacklogPaths = ReturnType<typeof resolvePaths>;

export function resolvePaths(project: string, backlogDirectory = ".rauf") {
  const projectPath = ifPresent(() => realpathSync.native(project));
  if (projectPath === undefined || !statSync(projectPath).isDirectory()) {
    throw new RaufError(
      "FILE_NOT_FOUND",
      `${path.resolve(project)} is not a folder. Give the path of a project.`,
    );
  }
  const root = within(projectPath, path.resolve(projectPath, backlogDirectory));
  const stateDir = path.basename(root) === ".rauf" ? root : path.join(root, ".rauf");
  const inState = (name: string) => path.join(stateDir, name);
  const inRoot = path.join(root, "backlog.json");
  const isInState = !existsSync(inRoot) && existsSync(inState("backlog.json"));
  const backlog = isInState ? inState("backlog.json") : inRoot;
  const checkout = findCheckout(projectPath);
  const name = path.relative(checkout?.top ?? projectPath, stateDir);
  const key = keyOf(name);
  const privateDir = checkout ? path.join(checkout.gitDir, "rauf", "backlogs", key) : stateDir;
  const inPrivate = (file: string) => path.join(privateDir, file);
  return {
    projectPath,
    root,
    stateDir,
    checkout,
    /** Names the backlog within its repository, in commit trailers. */
    name,
    /** The same, fit for a file or ref name. */
    key,
    /** Holds what the user's own `git clean` must not reach. */
    privateDir,
    flags: inPrivate("flags.json"),
    inbox: inPrivate("inbox"),
    backlogLock: inPrivate("backlog.lock"),
    /** The run's copy of the backlog, from its start to its orderly end. */
    runsBacklog: inPrivate("trusted-backlog.json"),
    rejectedEdits: inPrivate("rejected"),
    setAside: inPrivate("set-aside"),
    highestDeletedId: inPrivate("highest-deleted-id"),
    passedTrees: inPrivate("passed-trees.json"),
    /** The files of a landing, on the checkout's disk so that they can be renamed into it. */
    landingFiles: inState("landing.rauf-tmp"),
    marker: path.join(projectPath, ".rauf.json"),
    /** Where the name leads, so that a write does not replace a link. */
    backlog: within(projectPath, backlog),
    backup: `${backlog}.bak`,
    progress: inState("progress.md"),
    archive: inState("archive"),
    purgedIds: inState("archive/purged-ids.json"),
    state: inState("state.json"),
    log: inState("rauf.log"),
    eventsLog: inState("events.ndjson"),
    pastRuns: inState("runs"),
    transcripts: inState("transcripts"),
    iterationStatus: inState("iteration-status.json"),
    lock: inState(".loop.lock"),
    done: inState("DONE"),
    cancel: inState("CANCEL"),
  };
}

/** `~/.rauf` */
export function userDirectory(): string {
  return path.join(homedir(), ".rauf");
}

/** A rauf command for this backlog, as the user can paste it from the current folder. */
export function commandFor(paths: BacklogPaths, verb: string, ...rest: string[]): string {
  const project = paths.projectPath === process.cwd() ? "." : paths.projectPath;
  const root = path.relative(paths.projectPath, paths.root) || ".";
  const backlog = root === ".rauf" ? [] : ["--backlog", root];
  return `rauf ${verb} ${[project, ...rest, ...backlog].map(shellWord).join(" ")}`;
}

function keyOf(name: string): string {
  const folder = path.dirname(name);
  return folder === "." ? "_root" : safeName(folder);
}

function within(projectPath: string, file: string): string {
  const real = resolveLinks(file);
  if (isInside(projectPath, real)) return real;
  throw new RaufError(
    "PATH_VIOLATION",
    `The backlog at ${real} is outside ${projectPath}. Move it into the project, or give --backlog a folder there.`,
  );
}

function resolveLinks(file: string): string {
  return (
    ifPresent(() => realpathSync.native(file)) ??
    path.join(resolveLinks(path.dirname(file)), path.basename(file))
  );
}
