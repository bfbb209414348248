import type { Fault, JsonSchema, ModelRequest, REJECTIONS, Reply, Tool } from "./dialect.ts";

/** One turn of the scripted model. */
export interface Step {
  text?: string;
  /** Runs this command with whichever shell tool the agent offers. */
  shell?: string;
  /** Asks for that command to be run in the background, as Claude Code can. */
  background?: boolean;
  /** Calls the tool whose name ends like this. */
  call?: { name: string; input: Record<string, unknown> };
  fault?: Fault;
  rejection?: keyof typeof REJECTIONS;
  /** Ends the reply as the API does when the model declines. */
  refuses?: boolean;
  headers?: Record<string, string>;
}

/** Otherwise Codex goes on after ten seconds, and on a busy machine the next turn would come first. */
const PATIENCE = { yield_time_ms: 30_000 };
const SHELL_TOOL = /^(?:bash|exec_command|shell_command|run_shell_command)$/i;

export function replyTo({ tools, replySchema }: ModelRequest, step: Step): Reply {
  const { text, shell, call, refuses, background } = step;
  // A request without tools is the agent's housekeeping: a title, or a choice of model.
  if (tools.length === 0)
    return { text: replySchema ? JSON.stringify(sampleOf(replySchema)) : "A title" };
  if (call)
    return { text, call: callOf(tools, ({ name }) => name.endsWith(call.name), call.input) };
  if (shell === undefined) return { text, refuses };
  const interpreter = tools.find(({ name, freeform }) => freeform && name === "exec");
  const command = JSON.stringify({ cmd: shell, ...PATIENCE });
  const source = `// @exec: ${JSON.stringify(PATIENCE)}\ntext(await tools.exec_command(${command}));`;
  return {
    text,
    call: interpreter
      ? { tool: interpreter, input: source }
      : callOf(tools, ({ name }) => SHELL_TOOL.test(name), {
          command: shell,
          cmd: shell,
          ...PATIENCE,
          run_in_background: background,
        }),
  };
}

function callOf(tools: Tool[], isWanted: (tool: Tool) => boolean, fields: Record<string, unknown>) {
  const tool = tools.find(isWanted);
  if (!tool) throw new Error(`No fitting tool among ${tools.map(({ name }) => name).join(", ")}`);
  const declared = Object.entries(fields).filter(
    ([name, value]) => value !== undefined && tool.schema?.properties?.[name],
  );
  return { tool, input: { ...requiredFields(tool.schema ?? {}), ...Object.fromEntries(declared) } };
}

function requiredFields({ required = [], properties = {} }: JsonSchema): object {
  return Object.fromEntries(required.map((name) => [name, sampleOf(properties[name] ?? {})]));
}

function sampleOf(schema: JsonSchema): unknown {
  if ([schema, ...(schema.anyOf ?? [])].some(({ type }) => type?.includes("null"))) return null;
  const type = String(schema.type).toLowerCase();
  if (type === "object") return requiredFields(schema);
  return schema.enum?.[0] ?? { array: [], boolean: false, integer: 1, number: 1 }[type] ?? "mock";
}
