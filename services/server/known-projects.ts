import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import type { BacklogAddress, ProjectCard, Views } from "../../schemas/dashboard.ts";
import { messageOf, RaufError } from "../../schemas/error.ts";
import { type BacklogPaths, resolvePaths } from "../store/paths.ts";
import { listActiveLoops } from "../store/active-loops.ts";
import { stoppedBecause } from "../report/next-steps.ts";
import { findBacklogRoots, projectFolders } from "../report/projects.ts";
import { fingerprint, ifPresent, isInside } from "../system/files.ts";
import type { Versions } from "./changes.ts";
import { OpenBacklog } from "./open-backlog.ts";

const REDISCOVER_MS = 5000;

/** The dashboard knows the projects in a folder and those with a live loop. An inspector knows one. */
export type Scope = { root: string } | { paths: BacklogPaths };

/** The only way from a request to a file. */
export class KnownProjects {
  readonly #scope: Scope;
  /** A project stays known when its loop ends, so that its page does not go blank. */
  readonly #known = new Set<string>();
  readonly #open = new Map<string, OpenBacklog>();
  #discovered = { at: 0, projects: new Array<BacklogAddress>() };

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  open({ project, backlog }: BacklogAddress): OpenBacklog {
    if (!this.#known.has(project)) this.#list(0);
    if (!this.#known.has(project)) {
      throw new RaufError(
        "PATH_VIOLATION",
        `${project} is not one of this server's projects. To see it, run rauf inspect in its folder.`,
      );
    }
    const paths = resolvePaths(project, backlog);
    const reached = [paths.stateDir, paths.eventsLog, paths.transcripts];
    const outside = reached.find(
      (file) => !isInside(project, ifPresent(() => realpathSync(file)) ?? file),
    );
    if (outside) {
      throw new RaufError(
        "PATH_VIOLATION",
        `${outside} leads outside ${project}, where the server does not go. Use the command line for this backlog.`,
      );
    }
    if (!existsSync(paths.backlog) && !existsSync(paths.state)) {
      throw new RaufError("NOT_FOUND", `There is no backlog at ${paths.backlog}. Choose another.`);
    }
    const open = this.#open.get(paths.backlog) ?? new OpenBacklog(paths);
    this.#open.set(paths.backlog, open);
    return open;
  }

  async overview(): Promise<Views["overview"]> {
    const { projects, loops } = this.#list(REDISCOVER_MS);
    return {
      root: "root" in this.#scope ? this.#scope.root : undefined,
      projects: await Promise.all(projects.map((place) => this.#card(place))),
      loops: await Promise.all(loops.map((place) => this.#card(place))),
    };
  }

  /** Changes with each transition of a live loop, and from time to time for everything else. */
  versions(): Versions {
    const states = listActiveLoops().map(({ stateDir }) => path.join(stateDir, "state.json"));
    return { backlog: "", run: [Math.floor(Date.now() / 2000), ...states.map(fingerprint)].join() };
  }

  #list(maxAgeMs: number): { projects: BacklogAddress[]; loops: BacklogAddress[] } {
    const scope = this.#scope;
    if ("paths" in scope) {
      this.#known.add(scope.paths.projectPath);
      return { projects: [placeOf(scope.paths.projectPath, scope.paths.root)], loops: [] };
    }
    if (Date.now() - this.#discovered.at >= maxAgeMs) {
      const projects = projectFolders(scope.root).flatMap(backlogsOf);
      this.#discovered = { at: Date.now(), projects };
    }
    const { projects } = this.#discovered;
    const loops = listActiveLoops().map((loop) => placeOf(loop.projectPath, loop.backlogRoot));
    for (const { project } of [...projects, ...loops]) this.#known.add(project);
    return { projects, loops };
  }

  /** One broken project must not hide the others. */
  async #card(place: BacklogAddress): Promise<ProjectCard> {
    try {
      const backlog = this.open(place);
      const status = await backlog.status();
      return { ...place, status, problem: stoppedBecause(backlog.paths, status) };
    } catch (error) {
      return { ...place, problem: messageOf(error) };
    }
  }
}

export function placeOf(project: string, backlogRoot: string): BacklogAddress {
  return { project, backlog: path.relative(project, backlogRoot) || "." };
}

/** A project whose backlogs cannot be listed, or that has none, is shown by its default one. */
export function backlogsOf(project: string): BacklogAddress[] {
  const fallback = [{ project, backlog: ".rauf" }];
  try {
    const places = findBacklogRoots(project).map(({ root }) => placeOf(project, root));
    return places.length > 0 ? places : fallback;
  } catch {
    return fallback;
  }
}
