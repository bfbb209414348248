import { spawn } from "node:child_process";
import path from "node:path";
import { onTestFinished, vi } from "vitest";
import { processTable } from "../../services/process/process-table.ts";
import { createScratchProject, item, RAUF } from "./scratch-project.ts";

export { item, RAUF };

/** An item as a review proposes it. */
export const finding = {
  type: "bug",
  priority: 1,
  title: "Fix it",
  description: "",
  acceptanceCriteria: ["Fixed"],
};

export function until<T>(condition: () => T | Promise<T>) {
  return vi.waitUntil(condition, { timeout: 45_000, interval: 20 });
}

export function parseLines(text: string) {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** A scratch project in which a test can start rauf. Both end with the test. */
export function createSandbox(folder?: string) {
  const project = createScratchProject({ folder });
  const { dir, env } = project;
  const started: ReturnType<typeof start>[] = [];

  function start(args: string[], options: { env?: object; cwd?: string } = {}) {
    const child = spawn(process.execPath, [RAUF, ...args], {
      cwd: options.cwd ?? dir,
      env: { ...env, ...options.env },
    });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    const finished = new Promise<{
      code: number | null;
      stdout: string;
      stderr: string;
      json: () => any;
    }>((resolve) => {
      child.on("close", (code) =>
        resolve({ code, ...output, json: () => JSON.parse(output.stdout) }),
      );
    });
    const handle = { child, output, finished };
    started.push(handle);
    return handle;
  }

  onTestFinished(async () => {
    for (const { child } of started) child.kill("SIGTERM");
    await Promise.all(started.map(({ finished }) => finished));
    project.destroy();
  });
  return {
    ...project,
    start,
    rauf: (...args: string[]) => start(args).finished,
    readJson: (file: string) => JSON.parse(project.read(file)),
  };
}

/** For scripts that wait for the test, and that the test waits for. `once NAME` is true the first time. */
export const SHELL_HELPERS = `await() { until [ -e "$SCRATCH/$1" ]; do [ -d "$SCRATCH" ] || exit 1; sleep 0.02; done; }
mark() { echo $$ > "$SCRATCH/$1.$$"; mv "$SCRATCH/$1.$$" "$SCRATCH/$1"; }
once() { mkdir "$SCRATCH/once-$1" 2> /dev/null; }`;

interface ProjectOptions {
  items?: object[];
  /** The agent, as shell. It has `$ID`, `$N` (which start this is for the item) and `$PROMPT` (a file). */
  agent?: string;
  verify?: string;
  options?: object;
  files?: Record<string, unknown>;
  folder?: string;
}

/** A committed project whose `generic-cli` agent is a shell script. */
export function createProject({
  items = [item("001")],
  agent = 'echo "$ID" > "$ID.txt"; echo RAUF_DONE',
  verify = "true",
  options = {},
  files = {},
  folder,
}: ProjectOptions = {}) {
  const sandbox = createSandbox(folder);
  const spawnLog = path.join(sandbox.scratch, "spawns");
  const binary = path.join(sandbox.bin, "agent");
  const setAgent = (script: string) =>
    sandbox.write(
      binary,
      `#!/bin/sh
ID=$RAUF_ITEM_ID
N=$(($(grep -cxF -- "$ID" "$SCRATCH/spawns") + 1))
PROMPT="$SCRATCH/prompt-$ID-$N"
cat > "$PROMPT"
echo "$ID" >> "$SCRATCH/spawns"
${SHELL_HELPERS}
${script}
`,
    );
  setAgent(agent);
  sandbox.write(spawnLog, "");
  sandbox.writeRaufFiles({
    items,
    verify,
    agent: binary,
    options: { backoffSeconds: 0.05, ...options },
  });
  for (const [file, content] of Object.entries(files)) sandbox.write(file, content);
  sandbox.commitAll();

  const project = {
    ...sandbox,
    setAgent,
    run: (...args: string[]) => sandbox.rauf("loop", "run", ".", ...args),
    items: () => sandbox.readJson(".rauf/backlog.json").items,
    statuses: () => Object.fromEntries(project.items().map(({ id, status }) => [id, status])),
    state: () => sandbox.readJson(".rauf/state.json"),
    /** The events so far, or those of one type. */
    events(type?: string) {
      const text = sandbox.exists(".rauf/events.ndjson") ? sandbox.read(".rauf/events.ndjson") : "";
      return parseLines(text.slice(0, text.lastIndexOf("\n") + 1)).filter(
        (event) => !type || event.type === type,
      );
    },
    /** The ids of the items that the agent was started for, in order. */
    spawns: () => sandbox.read(spawnLog).split("\n").filter(Boolean),
    prompt: (id: string, n = 1) => sandbox.read(path.join(sandbox.scratch, `prompt-${id}-${n}`)),
    /** The ids of the items that have a commit, oldest first. */
    landed: () =>
      sandbox
        .git("log", "--reverse", "--format=%(trailers:key=Rauf-Item,valueonly)")
        .split("\n")
        .filter(Boolean),
    /** The files of an item's commit, apart from the backlog. */
    filesOf(id: string) {
      const commit = sandbox.git("log", "--format=%H", `--grep=^Rauf-Item: ${id}$`);
      const files = sandbox
        .git("show", "--name-only", "--no-renames", "--format=", "-z", commit)
        .split("\0");
      return files.filter((file) => file !== "" && !file.endsWith("backlog.json"));
    },
    /** The refs of parked work, or with `set-aside` those of work that belongs to no item. */
    refs: (kind = "parked") =>
      sandbox
        .git("for-each-ref", "--format=%(refname)", `refs/rauf/*/${kind}/**`)
        .split("\n")
        .filter(Boolean),
    isClean: () => sandbox.git("status", "--porcelain") === "",
    notices: () =>
      project
        .events("notice")
        .map(({ message }) => message)
        .join("\n"),
    hook: (name: string, script: string) =>
      sandbox.write(`.git/hooks/${name}`, `#!/bin/sh\n${SHELL_HELPERS}\n${script}\n`),
    /** Starts a run, and kills the runner alone once something has called `mark NAME`. */
    async crashAt(name: string, ...args: string[]) {
      const run = sandbox.start(["loop", "run", ".", ...args]);
      await project.marked(name);
      run.child.kill("SIGKILL");
      await run.finished;
    },
    /** Whether the process that called `mark NAME` still runs. */
    isRunning: (name: string) =>
      processTable.find(Number(sandbox.read(path.join(sandbox.scratch, name)))) !== undefined,
    /** Lets the agent's `await NAME` go on. */
    mark: (name: string) => sandbox.write(path.join(sandbox.scratch, name), ""),
    /** Waits for the agent's `mark NAME`. */
    marked: (name: string) => until(() => sandbox.exists(path.join(sandbox.scratch, name))),
  };
  return project;
}
