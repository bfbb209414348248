import fs from "node:fs";
import { intercept } from "./intercept.ts";
import { isAgent, isVerify, type Program, watchPrograms } from "./programs.ts";

/** Ways to break the product on purpose, each with the check that has to notice. */
export const SABOTAGES = {
  "skip-verify": { caughtBy: "commits", apply: () => skip(isVerify) },
  "drop-parked-work": { caughtBy: "edits", apply: () => skipGit(/^git update-ref \S+\/parked\//) },
  "forget-attempts": { caughtBy: "edits", apply: () => forget("attempts") },
  "forget-landings": { caughtBy: "commits", apply: () => forget("landing.json") },
  "share-the-checkout": { caughtBy: "usersFiles", apply: startAgentsInCheckout },
  "spare-orphans": { caughtBy: "processes", apply: spareOrphans },
  "keep-torn-lines": {
    caughtBy: "events",
    apply: () => intercept(fs, "ftruncateSync", () => undefined),
  },
};

export type Sabotage = keyof typeof SABOTAGES;

/** Deletes a record that the last runner left for recovery. */
function forget(name: string): void {
  fs.rmSync(`.git/rauf/${name}`, { force: true, recursive: true });
}

/** The record of the last runner's processes names none. */
function spareOrphans(): void {
  const file = ".git/rauf/processes.json";
  if (!fs.existsSync(file)) return;
  const record: object = JSON.parse(fs.readFileSync(file, "utf8"));
  fs.writeFileSync(file, JSON.stringify({ ...record, tag: "NO_SUCH_TAG=", leaders: [] }));
}

/** These programs succeed, print nothing and do nothing. */
function skip(matches: (program: Program) => boolean): void {
  watchPrograms({
    before: (program, [, , options]) => (matches(program) ? ["true", [], options] : undefined),
  });
}

function skipGit(pattern: RegExp): void {
  skip(({ command }) => pattern.test(command));
}

function startAgentsInCheckout(): void {
  watchPrograms({
    before: (program, [binary, args, options]) =>
      isAgent(program)
        ? [binary, args, Object.assign({}, options, { cwd: process.cwd() })]
        : undefined,
  });
}
