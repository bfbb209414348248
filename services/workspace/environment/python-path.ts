import path from "node:path";
import { runProcess } from "../../process/run-process.ts";
import { isInside, listDirectory } from "../../system/files.ts";
import { locate, type Workspace } from "../workspace.ts";
import { venvIn } from "./installations.ts";
import { INSTALLED } from "./kinds.ts";
import { enclosingFolders, hasFile } from "./project-files.ts";

const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];
const TIME_LIMIT_MS = 10_000;
/** An editable install adds to `sys.path`, or loads a finder that maps packages to folders. */
const PRINT_SOURCES = `
import os, sys
finders = [m for name, m in list(sys.modules.items()) if name.startswith("__editable__")]
mapped = [os.path.dirname(p) for m in finders for p in getattr(m, "MAPPING", {}).values()]
print("\\n".join(os.path.realpath(p) for p in sys.path + mapped if p))
`;

const sourcesByCheckout = new Map<string, Promise<string[]>>();

/**
 * The workspace's folders that must come first on Python's path. An environment outside the
 * project is not copied, so its editable installs would import the checkout's code.
 */
export async function findPythonPath(workspace: Workspace): Promise<string[]> {
  const { checkout, projectPath } = workspace;
  const folders = enclosingFolders(projectPath);
  if (!folders.some((folder) => hasFile(folder, ...MANIFESTS, "requirements.txt"))) return [];
  const asked = sourcesByCheckout.get(checkout.top) ?? askPython(checkout.top);
  sourcesByCheckout.set(checkout.top, asked);
  // Verify may name an interpreter that is not on PATH, so the usual layouts are covered too.
  const usual = folders.some(venvIn)
    ? []
    : folders
        .filter((folder) => hasFile(folder, ...MANIFESTS))
        .map((folder) => (hasSourceFolder(folder) ? path.join(folder, "src") : folder));
  const sources = (await asked).length > 0 ? await asked : usual;
  return [...new Set(sources)].map((folder) => locate(workspace, folder));
}

function hasSourceFolder(folder: string): boolean {
  const source = path.join(folder, "src");
  const isPythonCode = (name: string) =>
    name.endsWith(".py") || hasFile(source, `${name}/__init__.py`);
  return !hasFile(source, "__init__.py") && listDirectory(source).some(isPythonCode);
}

/** The checkout's folders from which the `python3` on PATH imports. */
async function askPython(top: string): Promise<string[]> {
  const output: Buffer[] = [];
  await runProcess({
    binary: "python3",
    args: ["-E", "-B", "-c", PRINT_SOURCES],
    cwd: top,
    timeoutMs: TIME_LIMIT_MS,
    onStdout: (chunk) => output.push(chunk),
  });
  const folders = Buffer.concat(output).toString().split("\n");
  return folders.filter(
    (folder) => isInside(top, folder) && !INSTALLED.test(folder) && !/\/lib\/python/.test(folder),
  );
}
