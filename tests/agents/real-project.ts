import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { inject, onTestFinished } from "vitest";
import { processTable } from "../../services/process/process-table.ts";
import { createProject } from "../support/project.ts";
import { findTool } from "../support/system-tools.ts";
import { REAL_AGENTS } from "./agents.ts";
import { type Script, startMockModel } from "./mock/server.ts";
import type { Step } from "./mock/steps.ts";

const NOBODY = 65_534;

/** The turns in which the model writes a file that is named for its item. */
export const DOES_ITS_ITEM: Step[] = [
  { text: "Writing.", shell: 'echo done > "$RAUF_ITEM_ID.txt"' },
  { text: "RAUF_DONE" },
];

export const isRoot = process.getuid?.() === 0;

const installed = (entry: string) => path.join(inject("stage"), "node_modules", entry);

export function isInstalled(provider: string): boolean {
  return fs.existsSync(installed(REAL_AGENTS[provider].entry));
}

type Options = NonNullable<Parameters<typeof createProject>[0]> & {
  /** The first is the run's. */
  providers: string[];
  script: Script;
  env?: Record<string, string | undefined>;
};

/** A project whose agents are the real programs, talking to a mock model. */
export async function createRealProject({ providers, script, env: extraEnv, ...options }: Options) {
  const model = await startMockModel(script);
  onTestFinished(() => model.close());
  const project = createProject({
    ...options,
    options: {
      provider: providers[0],
      providerConfig: {},
      sandbox: "required",
      ...options.options,
    },
  });
  const { scratch, home, bin } = project;
  fs.appendFileSync(path.join(home, ".gitconfig"), "[safe]\ndirectory = *\n");
  fs.mkdirSync(path.join(scratch, "tmp"));
  stockPath(project);

  const agents = providers.map((provider) => REAL_AGENTS[provider]);
  for (const agent of agents) {
    for (const [file, content] of Object.entries(agent.files?.(model.url, scratch) ?? {})) {
      project.write(path.join(home, file), content);
    }
  }
  const env = {
    ...project.env,
    PATH: bin,
    SHELL: path.join(bin, "bash"),
    TMPDIR: path.join(scratch, "tmp"),
    NODE_PATH: installed(""),
    // Whatever else an agent wants from the network ends at the mock, which refuses it.
    HTTP_PROXY: model.url,
    HTTPS_PROXY: model.url,
    NO_PROXY: "127.0.0.1,localhost",
    AWS_EC2_METADATA_DISABLED: "true",
    METADATA_SERVER_DETECTION: "none",
    ...Object.assign({}, ...agents.map((agent) => agent.env(model.url))),
    ...extraEnv,
  };

  /** Runs a program of the project's PATH. */
  function exec(program: string, args: string[], { asRoot = false } = {}) {
    const user = isRoot && !asRoot ? { uid: NOBODY, gid: NOBODY } : {};
    if (isRoot) execFileSync("chown", ["-Rh", `${NOBODY}:${NOBODY}`, scratch]);
    const child = execa(path.join(bin, program), args, {
      cwd: project.dir,
      env,
      extendEnv: false,
      reject: false,
      all: true,
      stdin: "ignore",
      ...user,
    });
    onTestFinished(async () => {
      child.kill("SIGTERM");
      await child;
    });
    return child;
  }

  const start = (args: string[], how = {}) =>
    exec("node", [path.join(inject("stage"), "dist/rauf.js"), ...args], how);

  return {
    ...project,
    model,
    exec,
    start,
    rauf: (...args: string[]) => start(args),
    run: (...args: string[]) => start(["loop", "run", ".", ...args]),
    /** The text of everything that runs have written to the state directory. */
    stateFiles: () =>
      fs
        .readdirSync(path.join(project.dir, ".rauf"), { recursive: true, withFileTypes: true })
        .map((entry) =>
          entry.isFile() ? project.read(path.join(entry.parentPath, entry.name)) : "",
        )
        .join(""),
    /** The running processes that descend from this project's runs. */
    processes: () =>
      processTable
        .list()
        .filter(({ pid }) => processTable.environment(pid).includes(`SCRATCH=${scratch}\0`)),
  };
}

/** Fills the project's `bin` with the system's tools and the staged agents, and nothing else. */
function stockPath(project: ReturnType<typeof createProject>): void {
  const { bin, env } = project;
  const link = (target: string) => fs.symlinkSync(target, path.join(bin, path.basename(target)));
  const tools = env.PATH.split(":")[1];
  for (const name of fs.readdirSync(tools)) {
    link(
      name === "node" ? path.join(inject("stage"), name) : fs.readlinkSync(path.join(tools, name)),
    );
  }
  const bubblewrap = findTool("bwrap");
  if (!bubblewrap) throw new Error("These tests need bubblewrap: see docs/sandbox.md");
  link(bubblewrap);
  for (const name of ["claude", "codex", "gemini", "copilot", "opencode"])
    link(installed(`.bin/${name}`));
  project.write(
    path.join(bin, "pi"),
    `#!/bin/sh\nexec "${installed(".bin/node")}" "${installed(".bin/pi")}" "$@"\n`,
  );
}
