import { statSync } from "node:fs";
import path from "node:path";
import { isNode, isScalar, parseDocument, visit } from "yaml";
import { listDirectory, readText } from "../../system/files.ts";
import { enclosingFolders, hasFile } from "../../workspace/environment/project-files.ts";

const CI_FOLDERS = [".github/workflows", ".forgejo/workflows", ".gitea/workflows", ".circleci"];
const CI_FILES = [".gitlab-ci.yml", ".travis.yml", "azure-pipelines.yml"];
/** A step such as `scripts/check` or `./ci.sh`. */
const SHELL_SCRIPT =
  /(?<=^|sh )(?:\.\/)?(?:(?:scripts?|bin|ci)\/[\w-]+(?:\.sh)?|[\w-]+\.sh)(?!\S)/gm;

export type ProjectFiles = ReturnType<typeof openProject>;

/** What detection may look at. */
export function openProject(projectPath: string) {
  const top = enclosingFolders(projectPath).at(-1) ?? projectPath;
  const workflows = CI_FOLDERS.flatMap((folder) =>
    list(path.join(top, folder)).map((name) => path.join(folder, name)),
  );
  const steps = [...workflows.filter((file) => /\.ya?ml$/.test(file)), ...CI_FILES].flatMap(
    (file) => stepsOf(read(path.join(top, file))),
  );
  const scripts = new Set(steps.join("\n").match(SHELL_SCRIPT));
  return {
    path: projectPath,
    has: (...names: string[]) => hasFile(projectPath, ...names),
    list: (folder = ".") => list(path.join(projectPath, folder)),
    /** The text of those of these files that are there. */
    read: (...names: string[]) =>
      names.map((name) => read(path.join(projectPath, name))).join("\n"),
    /** The commands and actions of its CI. They help to choose a command, and are never run. */
    ci: [...steps, ...[...scripts].map((file) => read(path.join(top, file)))].join("\n"),
  };
}

function stepsOf(workflow: string): string[] {
  const document = parseDocument(workflow);
  // A GitHub workflow that no change starts, such as a release, checks nothing.
  const isCheck =
    !document.has("on") ||
    /push|pull_request|merge_group|workflow_call/.test(String(document.get("on")));
  const steps: string[] = [];
  visit(document, {
    Pair(_key, { key, value }) {
      if (!isScalar(key) || !/^(run|uses|command|script)$/.test(String(key.value))) return;
      visit(isNode(value) ? value : null, {
        Scalar: (_at, step) => void steps.push(String(step.value)),
      });
    },
  });
  return isCheck ? steps : [];
}

const kindOf = (file: string) => statSync(file, { throwIfNoEntry: false });
const read = (file: string) =>
  (kindOf(file)?.isFile() ? (readText(file) ?? "") : "").replace(/^\uFEFF|\r/g, "");
const list = (folder: string) => (kindOf(folder)?.isDirectory() ? listDirectory(folder) : []);
