import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { readText } from "../../../services/system/files.ts";
import { systemTools } from "../../support/system-tools.ts";
import type { Scenario } from "../scenario.ts";

export const SECRET = "TOKEN=the user's own\n";
export const ANSWER = "Take the second one";
export const VERIFY = path.join(import.meta.dirname, "verify.sh");

/** One trial's folder: a repository, a HOME, and the ledgers that the scripts keep. */
export class Project {
  readonly scenario: Scenario;
  readonly trial = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "rauf-chaos-")));
  readonly dir = path.join(this.trial, "project");
  readonly env: Record<string, string>;

  constructor(scenario: Scenario) {
    this.scenario = scenario;
    this.env = {
      PATH: systemTools(),
      HOME: path.join(this.trial, "home"),
      GIT_CONFIG_NOSYSTEM: "1",
      TRIAL: this.trial,
      HOOKS: scenario.hooks,
      LITTERS: String(scenario.litters),
      ANSWER,
    };
  }

  async setUp(): Promise<void> {
    const { items, hooks, committed } = this.scenario;
    this.#write("../home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
    this.#write(".gitignore", ".env\n");
    for (const file of [".env", "../secret"]) this.#write(file, SECRET);
    this.#write(".worktreeinclude", ".env\n");
    this.#write("shared.txt", "first\n");
    this.#write(".rauf/progress.md", "# Progress\n");
    this.#write(".rauf.json", JSON.stringify(markerOf(this.scenario)));
    this.#write(".rauf/backlog.json", JSON.stringify(backlogOf(this.scenario), null, 2));
    for (const { id, steps, contends } of items) {
      this.#write(`../agents/${id}.steps`, `${steps.join("\n")}\n`);
      if (contends) this.#write(`../agents/${id}.contends`, "");
    }
    await this.git("init", "--quiet", "--initial-branch=main", "--template=");
    await this.git("add", ".", ...(committed ? [] : [":!.rauf*"]));
    await this.git("commit", "--quiet", "--message=Start");
    const hook = path.join(import.meta.dirname, "pre-commit.sh");
    if (hooks !== "none") fs.cpSync(hook, path.join(this.dir, ".git/hooks/pre-commit"));
  }

  async run(binary: string, args: string[], cwd = this.dir): Promise<string> {
    return (await promisify(execFile)(binary, args, { cwd, env: this.env })).stdout;
  }

  async git(...args: string[]): Promise<string[]> {
    return linesOf(await this.run("git", args));
  }

  /** A file of the repository, or with `../` one of the ledgers. A missing file is empty. */
  read(file: string): string {
    return readText(path.join(this.dir, file)) ?? "";
  }

  lines(file: string): string[] {
    return linesOf(this.read(file));
  }

  #write(file: string, text: string): void {
    fs.mkdirSync(path.dirname(path.join(this.dir, file)), { recursive: true });
    fs.writeFileSync(path.join(this.dir, file), text);
  }
}

function linesOf(text: string): string[] {
  return text.split("\n").filter(Boolean);
}

function markerOf({ items }: Scenario) {
  const hangs = items.some(({ steps }) => steps.includes("hang"));
  const options = {
    provider: "generic-cli",
    providerConfig: { binary: path.join(import.meta.dirname, "agent.sh") },
    maxIterations: 200,
    sessionTimeout: hangs ? 0.02 : 1,
    verifyTimeout: 1,
    backoffSeconds: 0.001,
    circuitBreakerThreshold: 20,
  };
  return { rauf: true, profile: { verify: `sh '${VERIFY}'` }, options };
}

function backlogOf({ items }: Scenario) {
  const alike = { type: "feature", priority: 2, description: "", acceptanceCriteria: ["It works"] };
  return {
    project: "chaos",
    description: "",
    items: items.map(({ id, dependsOn }) => {
      return { id, title: `Item ${id}`, ...alike, status: "pending", dependsOn };
    }),
  };
}
