import { existsSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { readText, remove, writeAtomic } from "../services/system/files.ts";
import { formatJson } from "../services/system/json-file.ts";

/**
 * Installs packages into a folder of their own, unless it already has these versions.
 * `scripted` names those that put their binary in place with an install script. No other is run.
 */
export async function installPinned(
  folder: string,
  dependencies: Record<string, string>,
  scripted: string[],
): Promise<void> {
  const stamp = path.join(folder, "installed.json");
  const allowScripts = Object.fromEntries(scripted.map((name) => [name, true]));
  const manifest = formatJson({ private: true, dependencies, allowScripts });
  const isPresent = (name: string) => existsSync(path.join(folder, "node_modules", name));
  if (readText(stamp) === manifest && Object.keys(dependencies).every(isPresent)) return;

  console.error(`Installing ${Object.keys(dependencies).join(", ")} into ${folder}`);
  remove(stamp);
  writeAtomic(path.join(folder, "package.json"), manifest);
  // A benchmark prints its results on stdout.
  const npm = execa({ cwd: folder, stdout: process.stderr, stderr: "inherit" });
  await npm`npm install --prefix ${folder} --ignore-scripts --no-audit --no-fund --loglevel=error`;
  // Without names, npm would run the scripts of every package.
  if (scripted.length > 0) await npm`npm rebuild --prefix ${folder} ${scripted}`;
  writeAtomic(stamp, manifest);
}
