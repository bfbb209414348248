// The package's main file is a UMD module, which bundlers cannot follow.
import { parse } from "jsonc-parser/lib/esm/main.js";
import * as z from "zod";
import { shellWord } from "../../../schemas/text.ts";
import type { Detected } from "./detected.ts";
import type { ProjectFiles } from "./project.ts";
import { argumentsOf, chooseScripts, TOOLS } from "./scripts.ts";

const taskSchema = z.union([
  z.string().transform((command) => ({ command, dependencies: [] })),
  z.object({ command: z.string().default(""), dependencies: z.array(z.string()).default([]) }),
]);
const exclude = z.array(z.string()).catch([]);
const configSchema = z.object({
  tasks: z.record(z.string(), taskSchema).catch({}),
  fmt: z.object({ exclude }).catch({ exclude: [] }),
  exclude,
});

export function detectDeno(project: ProjectFiles): Detected | undefined {
  if (!project.has("deno.json", "deno.jsonc")) return undefined;
  // Many Node packages have a deno.json only to be published for Deno.
  if (/"test"\s*:/.test(project.read("package.json"))) return undefined;
  const { tasks, ...config } = configSchema.parse(
    Object(parse(project.read("deno.json", "deno.jsonc"))),
  );
  // The flag replaces the configuration's own list.
  const ignored = [".rauf", ".rauf.json", ...config.exclude, ...config.fmt.exclude].join(",");
  const { commands, leftOut, text } = chooseScripts(
    {
      bodies: new Map(Object.entries(tasks).map(([name, { command }]) => [name, command])),
      linked: (name) => tasks[name]?.dependencies ?? [],
      calledIn: (shell) => argumentsOf(/deno task/, shell).flatMap(([name]) => name ?? []),
      commandOf: (name) => `deno task ${shellWord(name)}`,
    },
    project.ci,
  );
  const isWanted = (tool: string) => !project.ci || project.ci.includes(tool);
  return {
    stack: "deno",
    leftOut,
    commands: {
      test: "deno test --allow-all",
      lint: isWanted("deno lint") && !TOOLS.lint.test(text) ? "deno lint" : null,
      ...commands,
      format: isWanted("deno fmt") ? `deno fmt --check --ignore=${shellWord(ignored)}` : null,
    },
  };
}
