import path from "node:path";
import { shellWord } from "../../../schemas/text.ts";
import { fingerprint, isInside, listDirectory } from "../../system/files.ts";
import { DEPENDENCY_FILES } from "./lock-files.ts";
import { enclosingFolders, hasFile, NODE_LOCK_FILES } from "./project-files.ts";

/** The dependencies of one language in one folder, which one command installs. */
export interface Installation {
  language: "node" | "python";
  /** From the top of the working tree. */
  folder: string;
}

export const PYTHON_LOCK_FILES = ["uv.lock", "poetry.lock", "Pipfile.lock"];
const OWN_LOCK_FILES = { node: NODE_LOCK_FILES, python: PYTHON_LOCK_FILES };
const VENVS = [".venv/pyvenv.cfg", "venv/pyvenv.cfg"];
/** What package managers write at the end of an install. */
const NODE_RECEIPTS = [
  "node_modules/.package-lock.json",
  "node_modules/.modules.yaml",
  "node_modules/.yarn-integrity",
  "node_modules/.yarn-state.yml",
  ".pnp.cjs",
];

/** The project's own, and that of each other folder with a lock file that the user has installed. */
export function findInstallations(top: string, projectPath: string, lockFiles: string[]) {
  return (["node", "python"] as const).flatMap((language): Installation[] => {
    const own = enclosingFolders(projectPath).find((folder) =>
      hasFile(folder, ...OWN_LOCK_FILES[language], ...(language === "python" ? VENVS : [])),
    );
    const others = lockFiles
      .filter((file) => DEPENDENCY_FILES[language].test(file) && !file.endsWith("package.json"))
      .map((file) => path.dirname(path.join(top, file)))
      .filter((folder) => isInside(projectPath, folder) && isInstalledIn(folder, language));
    const folders = new Set([own ?? projectPath, ...others]);
    return [...folders].map((folder) => ({ language, folder: path.relative(top, folder) }));
  });
}

export function lockFilesOf({ language, folder }: Installation, files: string[]): string[] {
  const prefix = folder === "" ? "" : `${folder}/`;
  return files.filter((file) => file.startsWith(prefix) && DEPENDENCY_FILES[language].test(file));
}

/** The command as it is run from the project's folder, from where `way` leads to its own. */
export function commandIn(way: string, command: string): string {
  return way === "" ? command : `(cd ${shellWord(way)} && ${command})`;
}

/** The name of the folder's virtual environment, if it has one. */
export function venvIn(folder: string): string | undefined {
  return VENVS.find((file) => hasFile(folder, file))?.split("/")[0];
}

export function isInstalledIn(folder: string, language: Installation["language"]): boolean {
  if (language === "python") return venvIn(folder) !== undefined;
  return hasFile(folder, ...NODE_RECEIPTS) || nodePackagesIn(folder).length > 0;
}

/** Tools also keep caches in `node_modules`, in a project that has no packages there. */
function nodePackagesIn(folder: string): string[] {
  return listDirectory(path.join(folder, "node_modules")).filter((name) => !name.startsWith("."));
}

/** The entries of `site-packages` in the folder's virtual environment. */
export function pythonPackagesIn(folder: string): string[] {
  const lib = path.join(folder, venvIn(folder) ?? ".venv", "lib");
  return listDirectory(lib)
    .filter((python) => /^(?:python|pypy)/.test(python))
    .map((python) => path.join(lib, python, "site-packages"))
    .flatMap((packages) => listDirectory(packages).map((name) => path.join(packages, name)));
}

/** A text that changes when dependencies are installed, and not when they are only used. */
export function receiptOf(top: string, { language, folder }: Installation): string {
  const directory = path.join(top, folder);
  if (language === "python") {
    const packages = pythonPackagesIn(directory).filter((file) => file.endsWith("-info"));
    return packages.map(fingerprint).join();
  }

  const receipts = NODE_RECEIPTS.map((file) => fingerprint(path.join(directory, file)));
  return [...receipts, ...nodePackagesIn(directory)].join();
}
