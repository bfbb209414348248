import * as z from "zod";
import { allNeeds, googleCloud, stateFolder, variablesLike } from "./needs.ts";
import { commandSetup, commonConfig, type Observation, option, type Provider } from "./provider.ts";
import { byType, conversationIn, maybe, on, tokenCounts, toolOutput } from "./reading/events.ts";

const SETTINGS = [
  "settings.json",
  "trustedFolders.json",
  ".env",
  "GEMINI.md",
  "agents",
  "commands",
  "extensions",
  "policies",
  "skills",
];

export const gemini: Provider = {
  id: "gemini",
  aliases: ["gemini-cli"],
  displayName: "Gemini CLI",
  binaryName: "gemini",
  install: "Install it: npm install -g @google/gemini-cli",
  login: "Run gemini once to log in (or set GEMINI_API_KEY).",
  pays: "The Google account or key that Gemini CLI is set up with pays.",
  reportsCost: false,
  reportsTokens: true,
  hasEffort: false,

  setUp: (settings) =>
    commandSetup(commonConfig.parse(settings), {
      binary: "gemini",
      args: ["--skip-trust", "--approval-mode", "yolo", "--output-format", "stream-json"],
      startArgs: ({ conversation }) => option("--resume", conversation),
      keyVariable: "GEMINI_API_KEY",
    }),

  needs: (env) =>
    allNeeds(
      stateFolder(`${env.GEMINI_CLI_HOME || "~"}/.gemini`, SETTINGS),
      variablesLike(env, /^(?:GEMINI_|GOOGLE_(?:API_KEY|CLOUD_|GEMINI_|GENAI_|VERTEX_))/),
      { hosts: ["*.googleapis.com"] },
      env.GOOGLE_GENAI_USE_VERTEXAI ? googleCloud(env) : {},
    ),

  read: byType({
    init: conversationIn("session_id"),
    // The prompt comes back as a message too, and a reply comes in fragments.
    message: on({ role: z.literal("assistant"), content: z.string() }, ({ content }) => ({
      kind: "text",
      text: content,
    })),
    tool_use: on(
      { tool_id: z.string(), tool_name: z.string(), parameters: z.unknown().optional() },
      (event) => ({
        kind: "tool_start",
        id: event.tool_id,
        name: event.tool_name,
        input: event.parameters,
      }),
    ),
    tool_result: on({ tool_id: z.string(), output: toolOutput }, ({ tool_id: id, output }) => ({
      kind: "tool_end",
      id,
      output,
    })),
    error: on({ message: z.string() }, (error) => ({ kind: "retry", error })),
    result: on(
      {
        status: z.string(),
        error: maybe(z.object({ message: z.string() })),
        stats: maybe(tokenCounts),
      },
      ({ status, error = { message: "Gemini CLI gave up.", isVague: true }, stats }) => {
        const failed: Observation[] = status === "success" ? [] : [{ kind: "error", error }];
        const spend = stats ?? { inputTokens: 0, outputTokens: 0 };
        return [{ kind: "total_spend", spend }, ...failed, { kind: "finished" }];
      },
    ),
  }),
};
