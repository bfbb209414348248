import * as flag from "../frame/flag.ts";
import { declareVerb, handledBy, type Verb } from "../frame/verb.ts";

const SETUP_FLAGS = {
  agent: flag.alias(flag.word("ID", "The project's agent (see `rauf agents`)"), "provider"),
  testCmd: flag.text("CMD", "The test command, instead of the detected one; '' for none"),
  typecheckCmd: flag.text("CMD", "The same for the type check"),
  lintCmd: flag.text("CMD", "The same for the linter"),
  buildCmd: flag.text("CMD", "The same for the build"),
  formatCmd: flag.text("CMD", "The same for the format check, which must rewrite nothing"),
  yes: { ...flag.yes, describe: "Accepted for scripts: nothing is asked" },
};

export const demo = declareVerb({
  name: "demo",
  describe: "Run the real loop on a small project, with no account or network",
  positionals: {
    dir: { describe: "A new or empty folder (default: a temporary one)", optional: true },
  },
  flags: {
    agent: flag.word("ID", "Give the items to a real agent, instead of the bundled script"),
    parallel: flag.integer("N", "Work on up to N items at once", { max: 64 }),
    inspect: flag.toggle("Serve a page that shows the statecharts live"),
  },
});

export const init = declareVerb({
  name: "init",
  describe: "Make a new project: a repository, a verify command and a backlog",
  target: "project",
  flags: {
    name: flag.word("NAME", "The project's name (default: the folder's)"),
    description: flag.text("TEXT", "What the project is for"),
    stack: flag.withDefault(
      flag.choice("STACK", "What to start from; node is node-javascript", [
        "node",
        "node-javascript",
        "node-typescript",
        "python",
        "go",
        "rust",
        "custom",
      ]),
      "custom",
    ),
    seed: flag.word("FILE", "First items, from a file that `backlog import` reads"),
    ...SETUP_FLAGS,
  },
  examples: {
    "rauf init shop --stack python --seed TODO.md": "Start a Python project from a checklist",
  },
});

export const install = declareVerb({
  name: "install",
  describe: "Set rauf up in an existing project",
  target: "project",
  flags: SETUP_FLAGS,
  examples: {
    "rauf install .": "Detect the project's checks, and write rauf's files",
    "rauf install . --agent codex --test-cmd 'make test'": "Choose the agent and the tests",
  },
});

export const update = declareVerb({
  name: "update",
  describe: "Bring rauf's own text in a project up to date",
  target: "project",
  flags: {
    check: flag.toggle("Change nothing, and exit with 1 if something is out of date"),
    yes: SETUP_FLAGS.yes,
  },
});

export const uninstall = declareVerb({
  name: "uninstall",
  describe: "Take rauf out of a project, but keep its backlog, notes and parked work",
  target: "project",
  flags: { yes: flag.yes },
});

export const showProfile = declareVerb({
  name: "profile show",
  describe: "Show the project's stack and its verify command",
  target: "project",
});

export const detectProfile = declareVerb({
  name: "profile detect",
  describe: "Show the profile that the project's files suggest now",
  target: "project",
  flags: { save: flag.toggle("Replace the project's profile with it") },
});

export const setProfile = declareVerb({
  name: "profile set",
  describe: "Change one value of the profile",
  target: "project",
  positionals: {
    key: {
      describe: "What to set",
      choices: [
        "test",
        "typecheck",
        "lint",
        "build",
        "format",
        "verify",
        "stack",
        "packageManager",
        "monorepo",
      ],
    },
    value: { describe: "The new value. '' clears a command, and makes verify follow the commands" },
  },
  examples: {
    "rauf profile set . test 'make test'": "Change the tests, and with them the verify command",
    "rauf profile set . verify ./ci.sh": "Verify with one script instead",
  },
});

export const projectVerbs: Verb[] = [
  handledBy(demo, () => import("../commands/demo.ts")),
  handledBy(init, () => import("../commands/install/init.ts")),
  handledBy(install, () => import("../commands/install/install.ts")),
  handledBy(update, () => import("../commands/install/update.ts")),
  handledBy(uninstall, () => import("../commands/install/uninstall.ts")),
  handledBy(showProfile, () => import("../commands/install/show-profile.ts")),
  handledBy(detectProfile, () => import("../commands/install/detect-profile.ts")),
  handledBy(setProfile, () => import("../commands/install/set-profile.ts")),
];
