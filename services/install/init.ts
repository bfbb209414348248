import path from "node:path";
import { SCAFFOLDS, type Stack } from "../../artifacts/scaffolds.ts";
import { RaufError } from "../../schemas/error.ts";
import { oneLine, shellWord } from "../../schemas/text.ts";
import { addItems, itemsFromDrafts } from "../backlog/add-items.ts";
import { readEntries } from "../backlog/import/read-entries.ts";
import { draftsOf } from "../backlog/import/drafts.ts";
import { describeLeftOut } from "../backlog/import/import-entries.ts";
import { BacklogStore } from "../backlog/store.ts";
import { gitProblems } from "../landing/readiness.ts";
import { resolvePaths } from "../store/paths.ts";
import { listDirectory } from "../system/files.ts";
import { detectProfile } from "./detect/detect-profile.ts";
import { install, type InstallationReport, type InstallRequest } from "./install.ts";
import { commitCreated, createFiles, createRepository } from "./new-repository.ts";
import { hasFile } from "../workspace/environment/project-files.ts";

export interface InitRequest extends InstallRequest {
  stack: Stack;
  /** A file that `backlog import` reads. */
  seed?: string;
}

/** Makes a new project that a loop can start on as it is. */
export async function init(
  folder: string,
  request: InitRequest,
): Promise<InstallationReport & { itemCount: number }> {
  assertNew(folder);
  const seed = request.seed === undefined ? { entries: [] } : readEntries(request.seed);
  const name = request.name ?? path.basename(path.resolve(folder));
  const paths = await createRepository(folder);
  // A seed that would be refused is refused while `init` can still be repeated.
  const { drafts, leftOut, warnings } = draftsOf(seed, paths.projectPath, []);
  itemsFromDrafts({ project: name, description: "", items: [] }, paths, drafts);
  const scaffold = createFiles(paths.projectPath, {
    "README.md": `${[`# ${name}`, request.description].filter(Boolean).join("\n\n")}\n`,
    ...SCAFFOLDS[request.stack](packageName(name)),
  });
  const report = await install(paths, { ...request, name });
  const items = await addItems(new BacklogStore(paths), drafts);
  const further = report.actions.filter(({ file }) => !scaffold.some((made) => made.file === file));
  const actions = [...scaffold, ...further];
  await commitCreated(paths.projectPath, actions, `Start ${oneLine(name)}`);
  const obstacles = (await gitProblems(paths)).map(
    ({ message }) => `A loop cannot start yet. ${message}`,
  );
  return {
    ...report,
    actions,
    warnings: [...leftOut.map(describeLeftOut), ...warnings, ...report.warnings, ...obstacles],
    itemCount: items.length,
  };
}

function assertNew(folder: string): void {
  if (hasFile(folder, ".rauf.json")) {
    throw new RaufError(
      "ALREADY_INSTALLED",
      `${path.resolve(folder)} is a rauf project already. Add work to it: rauf backlog add ${shellWord(folder)} --title 'TITLE'`,
    );
  }
  if (listDirectory(folder).length === 0) return;
  const { projectPath, checkout } = resolvePaths(folder);
  const inOtherRepository = checkout !== undefined && checkout.top !== projectPath;
  if (!inOtherRepository && detectProfile(projectPath).stack === "unknown") return;
  throw new RaufError(
    "CONFLICT",
    `${projectPath} is a project already, or part of one. Run: rauf install ${shellWord(folder)}`,
  );
}

/** Fit for npm, Python, Go and Cargo alike. */
function packageName(name: string): string {
  const words =
    name
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return (/^[a-z]/.test(words[0] ?? "") ? words : ["app", ...words]).join("-");
}
