import path from "node:path";
import { SCAFFOLDS, type Stack } from "../../artifacts/scaffolds.ts";
import { RaufError } from "../../schemas/error.ts";
import { oneLine, shellWord } from "../../schemas/text.ts";
import { addItems } from "../backlog/add-items.ts";
import { draftsFromFile } from "../backlog/import/drafts-from-file.ts";
import { BacklogStore } from "../backlog/store.ts";
import { git } from "../git/git.ts";
import { detectProfile } from "./detect/detect-profile.ts";
import { install, type InstallationReport, type InstallRequest } from "./install.ts";
import { commitCreated, createFiles, createRepository, hasGitIdentity } from "./new-repository.ts";
import { hasFile } from "./project-files.ts";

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
  const drafts = request.seed === undefined ? [] : draftsFromFile(request.seed);
  const name = request.name ?? path.basename(path.resolve(folder));
  const paths = await createRepository(folder);
  const scaffold = createFiles(paths.projectPath, {
    "README.md": `${[`# ${name}`, request.description].filter(Boolean).join("\n\n")}\n`,
    ...SCAFFOLDS[request.stack](packageName(name)),
  });
  const report = await install(paths, { ...request, name });
  const isScaffold = new Set(
    scaffold.filter(({ action }) => action === "created").map(({ file }) => file),
  );
  const actions = [
    ...scaffold.filter(({ file }) => isScaffold.has(file)),
    ...report.actions.filter(({ file }) => !isScaffold.has(file)),
  ];
  await commitCreated(paths.projectPath, actions, `Start ${oneLine(name)}`);
  const warnings = [...report.warnings, ...(await obstaclesToRun(paths.projectPath, actions))];
  const items = await addItems(new BacklogStore(paths), drafts);
  return { ...report, actions, warnings, itemCount: items.length };
}

function assertNew(folder: string): void {
  if (hasFile(folder, ".rauf.json")) {
    throw new RaufError(
      "ALREADY_INSTALLED",
      `${path.resolve(folder)} is a rauf project already. Add work to it: rauf backlog add ${shellWord(folder)} --title 'TITLE'`,
    );
  }
  const { stack } = detectProfile(path.resolve(folder));
  if (stack === "unknown") return;
  throw new RaufError(
    "CONFLICT",
    `${path.resolve(folder)} holds a ${stack} project already. Run: rauf install ${shellWord(folder)}`,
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

async function obstaclesToRun(projectPath: string, actions: { file: string }[]): Promise<string[]> {
  const ours = actions.map(({ file }) => `:(exclude,literal)${file}`);
  const changes = await git(projectPath, ["status", "--porcelain", "--", ".", ...ours]);
  const inProject = `git -C ${shellWord(projectPath)}`;
  return [
    !(await hasGitIdentity(projectPath)) &&
      "A loop commits in your name. Tell git first: git config --global user.name 'NAME' && git config --global user.email 'EMAIL'",
    changes !== "" &&
      `A loop will not start over the files that were here before. Commit them: ${inProject} add --all && ${inProject} commit --message 'Add my files'`,
  ].filter((line) => line !== false);
}
