import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { PROGRESS_NOTES } from "../../artifacts/instructions.ts";
import { RaufError } from "../../schemas/error.ts";
import type { Marker, Profile, ProviderConfig } from "../../schemas/marker.ts";
import { shellWord } from "../../schemas/text.ts";
import { canonicalProvider } from "../agent/agent-choice.ts";
import { betweenRuns } from "../backlog/between-runs.ts";
import { BacklogStore } from "../backlog/store.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { readMarker, requireMarker } from "../store/settings.ts";
import { formatJson } from "../system/json-file.ts";
import { VERSION } from "../system/version.ts";
import { detectChecks } from "./detect/detect-profile.ts";
import type { Commands } from "./detect/detected.ts";
import { bytesOf, FilePlan, type InstallAction } from "./file-plan.ts";
import { assertCanBeLocal, hideFromGit } from "./local.ts";
import { planArtifacts } from "./plan-artifacts.ts";
import { hasOwnVerify, withCommands } from "./profile.ts";

export interface InstallRequest {
  commands?: Commands;
  agent?: string;
  providerConfig?: ProviderConfig;
  /** Keeps all of rauf out of the repository. */
  local?: boolean;
  /** For a new backlog. */
  name?: string;
  description?: string;
}

export interface InstallationReport {
  projectName: string;
  projectPath: string;
  actions: InstallAction[];
  profile: Profile;
  warnings: string[];
}

/** Sets a project up. Where it is set up already, only what the request names is changed. */
export async function install(paths: BacklogPaths, request: InstallRequest = {}) {
  if (request.local) await assertCanBeLocal(paths);
  return applying(paths, () => {
    const known = readMarker(paths) ?? newMarker();
    const { verify, stack = "unknown" } = known.profile ?? {};
    const detected = !verify && stack === "unknown" ? detectChecks(paths.projectPath) : undefined;
    const profile = withCommands(
      { ...known.profile, ...detected?.profile },
      request.commands ?? {},
    );
    const marker = withAgent({ ...known, profile, ...(request.local && { local: true }) }, request);
    const { report, ...planned } = planInstallation(paths, marker, request);
    // The reasons may not hold for commands that the user has given.
    const notes = detected && profile.verify === detected.profile.verify ? detected.notes : [];
    return { ...planned, report: { ...report, warnings: [...notes, ...report.warnings] } };
  });
}

/** Brings rauf's own text up to date, with a changed profile if one is given. */
export function update(paths: BacklogPaths, change?: (profile: Profile) => Profile) {
  requireMarker(paths);
  return applying(paths, () => {
    const marker = requireMarker(paths);
    return planInstallation(
      paths,
      change ? { ...marker, profile: change(marker.profile ?? {}) } : marker,
    );
  });
}

/** What `update` would do. */
export function previewUpdate(paths: BacklogPaths): InstallationReport {
  return planInstallation(paths, requireMarker(paths)).report;
}

function applying(paths: BacklogPaths, makePlan: () => ReturnType<typeof planInstallation>) {
  return betweenRuns(new BacklogStore(paths), async () => {
    const { plan, marker, report } = makePlan();
    if (marker.local) hideFromGit(paths, marker, plan.actions);
    plan.apply();
    return report;
  });
}

function planInstallation(paths: BacklogPaths, marker: Marker, request: InstallRequest = {}) {
  const { projectPath, checkout } = paths;
  const projectName = request.name ?? path.basename(projectPath);
  const plan = new FilePlan(projectPath, checkout?.top);
  const backlog = {
    $schema: "./backlog.schema.json",
    project: projectName,
    description: request.description ?? "",
    items: [],
  };
  plan.edit(
    ".rauf/backlog.json",
    "the items to work on",
    (kept) => kept ?? bytesOf(formatJson(backlog)),
  );
  plan.edit(
    ".rauf/progress.md",
    "notes from one agent to the next",
    (kept) => kept ?? PROGRESS_NOTES,
  );
  const artifactHashes = planArtifacts(plan, marker);
  // The marker is written last: a project counts as installed only once the rest is there.
  plan.edit(".rauf.json", "the verify command and the options", (before) =>
    !plan.hasChanges() && isDeepStrictEqual(marker, readMarker(paths))
      ? before
      : bytesOf(formatJson({ ...marker, installedBy: `rauf@${VERSION}`, artifactHashes })),
  );
  const profile = marker.profile ?? {};
  const warnings = [...plan.warnings, ...advice(paths, profile)];
  return {
    plan,
    marker,
    report: { projectName, projectPath, actions: plan.actions, profile, warnings },
  };
}

function withAgent(marker: Marker, { agent, providerConfig }: InstallRequest): Marker {
  if (agent === undefined) return marker;
  const { agent: alias, ...options } = marker.options ?? {};
  const before = options.provider ?? alias;
  // A provider's configuration, such as its binary, is wrong for any other.
  if (options.providerConfig && before !== undefined && canonicalProvider(before) !== agent) {
    throw new RaufError(
      "CONFLICT",
      `The providerConfig in .rauf.json is for ${before}, not ${agent}. Remove it there first.`,
    );
  }
  return {
    ...marker,
    options: { ...options, provider: agent, ...(providerConfig && { providerConfig }) },
  };
}

function newMarker(): Marker {
  return {
    rauf: true,
    version: "1",
    variant: "backlog-json",
    installedAt: new Date().toISOString(),
    installedBy: `rauf@${VERSION}`,
    profile: {},
    artifactHashes: {},
    options: { ignoreInTool: false, gitignoreScripts: false },
  };
}

function advice(paths: BacklogPaths, profile: Profile): string[] {
  const set = (key: string) => `${commandFor(paths, "profile set", key)} 'COMMAND'`;
  const left = Object.values(profile.commands ?? {}).filter(
    (command) => typeof command === "string" && !profile.verify?.includes(command),
  );
  return [
    !paths.checkout &&
      `A loop needs a git repository. Run: git init ${shellWord(paths.projectPath)}`,
    !profile.verify &&
      `There is no verify command, so nothing will check an agent's work. Set one: ${set("test")}`,
    !!profile.verify &&
      !profile.commands?.test &&
      !hasOwnVerify(profile) &&
      `The verify command runs no tests. Once there are some: ${set("test")}`,
    hasOwnVerify(profile) &&
      left.length > 0 &&
      `The verify command is your own, so it does not follow the other commands. Change it: ${set("verify")}`,
  ].filter((line) => line !== false);
}
