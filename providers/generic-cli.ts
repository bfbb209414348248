import * as z from "zod";
import { environmentSchema, type Provider } from "./provider.ts";

const VARIABLE = /\{\{(model|prompt|prompt_file)\}\}/g;
const PLACEHOLDERS = { stdin: "", file: "{{prompt_file}}", arg: "{{prompt}}" };

const configSchema = z.object({
  binary: z.string({ error: "give the program to run" }).min(1),
  args: z.array(z.string()).default([]),
  env: environmentSchema,
  promptDelivery: z.enum(["stdin", "file", "arg"]).optional(),
});

export const genericCli: Provider = {
  id: "generic-cli",
  displayName: "Custom command",
  install: "Install it, or correct providerConfig.binary in .rauf.json.",
  login: "Log in to the agent, or check its key.",
  reportsCost: false,
  reportsTokens: false,
  hasEffort: false,

  setUp(settings) {
    const { binary, args, env, ...config } = configSchema.parse(settings);
    const uses = (placeholder: string) => args.some((arg) => arg.includes(placeholder));
    const promptDelivery = config.promptDelivery ?? "stdin";
    const placeholder = PLACEHOLDERS[promptDelivery];
    const template = placeholder === "" || uses(placeholder) ? args : [...args, placeholder];
    return {
      binary,
      env,
      promptDelivery,
      needsPromptFile: promptDelivery === "file" || uses(PLACEHOLDERS.file),
      args({ model = "", prompt, promptFile }) {
        // An argument cannot hold a NUL.
        const values: Record<string, string> = {
          model,
          prompt: prompt.replaceAll("\0", ""),
          prompt_file: promptFile,
        };
        return (model ? template : withoutModel(template)).map((arg) =>
          arg.replace(VARIABLE, (_, name: string) => values[name] ?? ""),
        );
      },
    };
  },
};

/** With no model chosen, `--model {{model}}` and `--model={{model}}` are left out whole. */
function withoutModel(args: string[]): string[] {
  return args.filter(
    (arg, index) =>
      !/^(?:-[\w-]+=)?\{\{model\}\}$/.test(arg) &&
      !(/^(?:-m|-[\w-]*model[\w-]*)$/.test(arg) && args[index + 1] === "{{model}}"),
  );
}
