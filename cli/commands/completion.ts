import yargs from "yargs";
import { defineCommand } from "../parser/command.ts";

export const completionCommand = defineCommand({
  name: "completion",
  describe: "Print the script that completes rauf's commands in your shell",
  positionals: { shell: { describe: "The shell", choices: ["bash", "zsh", "fish"] } },
  examples: {
    'eval "$(rauf completion bash)"': "In ~/.bashrc",
    'eval "$(rauf completion zsh)"': "In ~/.zshrc, after compinit",
    "rauf completion fish | source": "In ~/.config/fish/config.fish",
  },
  worksOnWindows: true,
  handler({ shell }, out) {
    // yargs goes by $SHELL, for the script and for each answer. That names the login shell, not this one.
    process.env.SHELL = shell;
    delete process.env.ZSH_NAME;
    yargs()
      .scriptName("rauf")
      .completion()
      .parseSync(["completion"], {}, (_error, _argv, script) => {
        out.print(script.replace("rauf --get-yargs-completions", `env SHELL=${shell} $&`));
      });
  },
});
