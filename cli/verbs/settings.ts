import { declareVerb, handledBy, type Verb } from "../frame/verb.ts";

const key = { describe: "A key of ~/.rauf/config.json, with dots for nested keys" };

const configList = declareVerb({
  name: "config list",
  describe: "Show your settings for all projects",
});

export const configGet = declareVerb({
  name: "config get",
  describe: "Show one setting",
  positionals: { key },
});

export const configSet = declareVerb({
  name: "config set",
  describe: "Change one setting",
  positionals: { key, value: { describe: "Text, or JSON where the key takes more than text" } },
  examples: {
    "rauf config set defaultProvider codex": "Use Codex wherever a project names no agent",
    "rauf config set providers.claude-cli.billing api-key": "Set a nested key",
  },
});

export const configUnset = declareVerb({
  name: "config unset",
  describe: "Return one setting to its default",
  positionals: { key },
});

export const completion = declareVerb({
  name: "completion",
  describe: "Print the script that completes rauf's commands in your shell",
  positionals: { shell: { describe: "The shell", choices: ["bash", "zsh", "fish"] } },
  examples: {
    'eval "$(rauf completion bash)"': "In ~/.bashrc",
    'eval "$(rauf completion zsh)"': "In ~/.zshrc, after compinit",
    "rauf completion fish | source": "In ~/.config/fish/config.fish",
  },
});

export const complete = declareVerb({
  name: "complete",
  describe: "Print the ways to finish the last word of a command line",
  positionals: { line: { describe: "The command line up to the cursor" } },
  hidden: true,
});

export const version = declareVerb({ name: "version", describe: "Show the version" });

export const settingsVerbs: Verb[] = [
  handledBy(configList, () => import("../commands/config/list.ts")),
  handledBy(configGet, () => import("../commands/config/get.ts")),
  handledBy(configSet, () => import("../commands/config/set.ts")),
  handledBy(configUnset, () => import("../commands/config/unset.ts")),
  handledBy(completion, () => import("../commands/completion.ts")),
  handledBy(complete, () => import("../commands/complete.ts")),
  handledBy(version, () => import("../commands/version.ts")),
];
