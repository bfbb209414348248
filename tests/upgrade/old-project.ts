import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { onTestFinished } from "vitest";
import { createProject, SHELL_HELPERS } from "../support/project.ts";
import { RELEASE_1 } from "./release-1.ts";

export const SECRET = "kq83Zp1vXw9Lm4Rt7Yb2";
/** Shell that waits for the kill, the first time that it is reached. */
export const HANG = "if once hang; then mark hanging; await never; fi";

/** A project of a user who has release 1.0 and two ignored files. */
export function createOldProject(options: Parameters<typeof createProject>[0] = {}) {
  const project = createProject({
    ...options,
    verify: options.verify && "sh verify.sh",
    files: {
      ".gitignore": ".env\n*.local\n",
      "app.txt": "one\n",
      "verify.sh": `${SHELL_HELPERS}\n${options.verify}\n`,
      ...options.files,
    },
  });
  project.git("switch", "--quiet", "--create", "work");
  project.write(".env", `API_TOKEN=${SECRET}\n`);
  project.write("mine.local", "mine\n");

  function startOld(args: string[]) {
    const how = { cwd: project.dir, env: project.env };
    const child = spawn(process.execPath, [RELEASE_1, ...args], { ...how, stdio: "ignore" });
    onTestFinished(() => void child.kill("SIGKILL"));
    return { child, exit: once(child, "exit") };
  }

  const run = ["loop", "run", "."];
  return {
    ...project,
    old: async (...args: string[]) => (await startOld(args).exit)[0],
    runOld: async (...args: string[]) => (await startOld([...run, ...args]).exit)[0],
    /** Starts a run of release 1.0, and kills the runner once something hangs. */
    async killOld(...args: string[]) {
      const { child, exit } = startOld([...run, ...args]);
      const ended = exit.then(
        ([code]) => code === null || Promise.reject(`It ended with ${code}.`),
      );
      await Promise.race([project.marked("hanging"), ended]);
      child.kill("SIGKILL");
      await exit;
    },
    /** Puts a script in git's place. It has the real one as `$GIT`. */
    wrapGit(script: string) {
      const real = path.join(project.env.PATH.split(":")[1], "git");
      project.write(
        path.join(project.bin, "git"),
        `#!/bin/sh\n${SHELL_HELPERS}\nGIT=${real}\n${script}\n`,
      );
    },
    /** The files that an item's parked work changes. */
    parkedFiles(id: string) {
      const { parkedWork } = project.items().find((item) => item.id === id);
      return project.git("show", "--name-only", "--format=", parkedWork).split("\n");
    },
  };
}
