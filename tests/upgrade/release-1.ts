import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";

const COMMIT = "ba37a97";
const ROOT = path.resolve(import.meta.dirname, "../..");
const CACHE = path.join(ROOT, ".cache", `release-${COMMIT}`);

export const RELEASE_1 = path.join(CACHE, "dist", "rauf.js");

/** Builds release 1.0 from this repository's history, once. It throws if the history lacks it. */
export function buildRelease1(): void {
  if (fs.existsSync(RELEASE_1)) return;
  const source = execFileSync("git", ["-c", "safe.directory=*", "archive", COMMIT], {
    cwd: ROOT,
    maxBuffer: Infinity,
  });
  const folder = `${CACHE}.building`;
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-x"], { cwd: folder, input: source });
  fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(folder, "node_modules"));
  build(folder);
  fs.renameSync(folder, CACHE);
}

export function build(folder = ROOT): void {
  execFileSync(path.join(ROOT, "node_modules", ".bin", "tsup"), ["--silent"], { cwd: folder });
}
