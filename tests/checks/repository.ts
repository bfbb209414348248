import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { checkoutAt } from "../../services/git/checkout.ts";

/** `null` deletes a file. */
export type Files = Record<string, string | Buffer | null>;

export function scratchFolder(): string {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "rauf-checks-")));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function write(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (content === null) fs.rmSync(file);
    else fs.writeFileSync(file, content);
  }
}

/** A repository whose one commit has those of the files that are not ignored. */
export function createRepository(files: Files) {
  const top = scratchFolder();
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: top,
      encoding: "utf8",
    }).trim();
  git("init", "-q");
  write(top, files);
  git("add", "-A");
  git("commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "Base");
  return { top, git, checkout: checkoutAt(top)!, base: git("rev-parse", "HEAD") };
}
