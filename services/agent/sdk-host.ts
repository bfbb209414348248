import { createRequire } from "node:module";
import * as z from "zod";
import { claudeSdk, SDK_OPTIONS, SDK_PACKAGE, signalShape } from "../../providers/claude-sdk.ts";
import { RaufError } from "../../schemas/error.ts";
import { findLibrary } from "./library.ts";

/** The part of the SDK that rauf calls. Its own types come with a 300 MB download. */
interface Sdk {
  query(request: { prompt: string; options: object }): AsyncIterable<unknown>;
  createSdkMcpServer(server: { name: string; tools: unknown[] }): unknown;
  tool(
    name: string,
    description: string,
    shape: object,
    handler: () => Promise<object>,
    extras: object,
  ): unknown;
}

const sdkSchema = z.custom<Sdk>((sdk) => typeof Reflect.get(Object(sdk), "query") === "function");

const TOOL_DESCRIPTION =
  "Tells the rauf loop runner how the item ended. Call it once, as your last action. " +
  "For blocked and needs_human give the reason or the question; for done, a one-line summary.";

interface SdkRequest {
  prompt: string;
  model?: string;
  executable?: string;
  onStderr: (text: string) => void;
}

/** Runs one prompt through the Claude Agent SDK, and gives its messages. */
export function querySdk({
  prompt,
  model,
  executable,
  onStderr,
}: SdkRequest): AsyncIterable<unknown> {
  const file = findLibrary(SDK_PACKAGE, { folder: process.cwd() });
  if (!file || !process.env.ANTHROPIC_API_KEY) {
    const fault = file
      ? `There is no API key. ${claudeSdk.login}`
      : `${SDK_PACKAGE} was not found. ${claudeSdk.install}`;
    throw new RaufError("AGENT_UNAVAILABLE", fault);
  }
  const sdk = sdkSchema.parse(createRequire(file)(file));
  const acknowledge = async () => ({ content: [{ type: "text", text: "Signal received." }] });
  // Without `alwaysLoad` the model is not told of the tool.
  const tool = sdk.tool("rauf_signal", TOOL_DESCRIPTION, signalShape, acknowledge, {
    alwaysLoad: true,
  });
  // Claude Code gets the same signal, and answers it with a last message that has the cost.
  process.on("SIGINT", () => {});
  return sdk.query({
    prompt,
    options: {
      ...z.looseObject({}).parse(JSON.parse(process.env[SDK_OPTIONS] ?? "{}")),
      model,
      pathToClaudeCodeExecutable: executable,
      permissionMode: "bypassPermissions",
      allowDangerouslySkipPermissions: true,
      systemPrompt: { type: "preset", preset: "claude_code" },
      mcpServers: { rauf: sdk.createSdkMcpServer({ name: "rauf", tools: [tool] }) },
      stderr: onStderr,
    },
  });
}
