import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { systemTools } from "./system-tools.ts";

/** The bundle that users get. */
export const RAUF = path.resolve(import.meta.dirname, "../../dist/rauf.js");

export interface ScratchOptions {
  /** Starts the name of the temporary folder. */
  prefix?: string;
  /** Where the repository is, inside that folder. */
  folder?: string;
  /** The repository's first branch. */
  branch?: string;
  /** More variables for whatever runs here. */
  env?: Record<string, string>;
  /** More lines for the user's `.gitconfig`. */
  gitConfig?: string;
}

export interface RaufFiles {
  items: object[];
  verify: string;
  /** The program of the `generic-cli` agent. */
  agent: string;
  options?: object;
}

export type ScratchProject = ReturnType<typeof createScratchProject>;

/**
 * An empty git repository with a HOME of its own. Its PATH holds only the usual tools and `bin`,
 * so that nothing which runs here can reach an agent that is installed on the machine.
 * Paths are relative to the repository, or absolute.
 */
export function createScratchProject(options: ScratchOptions = {}) {
  const { prefix = "rauf-test-", folder = "project", branch = "main", gitConfig = "" } = options;
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), prefix)));
  const dir = path.join(scratch, folder);
  const home = path.join(scratch, "home");
  const bin = path.join(scratch, "bin");
  const env: Record<string, string> = {
    PATH: `${bin}:${systemTools()}`,
    HOME: home,
    SCRATCH: scratch,
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    ...options.env,
  };

  const resolve = (file: string) => path.resolve(dir, file);
  const read = (file: string) => fs.readFileSync(resolve(file), "utf8");

  function git(...args: string[]): string {
    const how = { cwd: dir, env, maxBuffer: Infinity };
    return execFileSync("git", args, { ...how, encoding: "utf8", stdio: "pipe" }).trimEnd();
  }

  /** Writes text as it is and anything else as JSON. A file that starts with `#!` can be run. */
  function write(file: string, content: unknown): void {
    const text = typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`;
    fs.mkdirSync(path.dirname(resolve(file)), { recursive: true });
    fs.writeFileSync(resolve(file), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }

  /** Writes the least that a run needs. Nothing is committed. */
  function writeRaufFiles({ items, verify, agent, options: more }: RaufFiles): void {
    write(".rauf.json", {
      rauf: true,
      version: "1",
      variant: "backlog-json",
      profile: { verify },
      options: { provider: "generic-cli", providerConfig: { binary: agent }, ...more },
    });
    write(".rauf/backlog.json", { project: "test", description: "", items });
    write(".rauf/progress.md", "# Progress\n");
  }

  function commitAll(message = "Start"): void {
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", message);
  }

  for (const directory of [dir, home, bin]) fs.mkdirSync(directory, { recursive: true });
  const identity = "[user]\nname = Test\nemail = test@example.com\n";
  write(`${home}/.gitconfig`, `${identity}[init]\ndefaultBranch = ${branch}\n${gitConfig}`);
  git("init", "--quiet");

  return {
    scratch,
    dir,
    home,
    bin,
    env,
    git,
    commitAll,
    path: resolve,
    exists: (file: string) => fs.existsSync(resolve(file)),
    read,
    write,
    writeRaufFiles,
    remove: (file: string) => fs.rmSync(resolve(file), { recursive: true }),
    /** Deletes the whole folder. End what runs in it first. */
    destroy: () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }),
  };
}

/** A pending item of a backlog. */
export function item(id: string, fields: object = {}) {
  return {
    id,
    type: "feature",
    priority: 2,
    title: `Item ${id}`,
    description: "",
    acceptanceCriteria: ["It works"],
    status: "pending",
    completedAt: null,
    ...fields,
  };
}
