import * as z from "zod";
import { commandSetup, commonConfig, type Provider } from "./provider.ts";
import { byType, maybe, on, said, toolOutput } from "./reading/events.ts";

/** A sub-agent's events have an `agentId`. */
const fromMainAgent = { agentId: z.null().optional() };
const statusCode = maybe(z.number());

export const copilot: Provider = {
  id: "copilot",
  displayName: "GitHub Copilot CLI",
  binaryName: "copilot",
  install: "Install it: npm install -g @github/copilot",
  login: "Log in: copilot login (or set COPILOT_GITHUB_TOKEN).",
  pays: "The Copilot plan or key that Copilot CLI is set up with pays.",
  reportsCost: false,
  reportsTokens: true,
  hasEffort: true,

  setUp: (settings) =>
    commandSetup(commonConfig.parse(settings), {
      binary: "copilot",
      args: ["--allow-all-tools", "--no-ask-user", "--output-format", "json"],
      keyVariable: "COPILOT_GITHUB_TOKEN",
    }),

  read: byType({
    "assistant.message": on(
      { ...fromMainAgent, data: z.object({ content: z.string() }) },
      ({ data }) => said(data.content),
    ),
    "tool.execution_start": on(
      {
        data: z.object({
          toolCallId: z.string(),
          toolName: z.string(),
          arguments: z.unknown().optional(),
        }),
      },
      ({ data }) => ({
        kind: "tool_start",
        id: data.toolCallId,
        name: data.toolName,
        input: data.arguments,
      }),
    ),
    "tool.execution_complete": on(
      {
        data: z.object({
          toolCallId: z.string(),
          result: maybe(z.object({ content: toolOutput })),
        }),
      },
      ({ data }) => ({ kind: "tool_end", id: data.toolCallId, output: data.result?.content }),
    ),
    "model.call_failure": on(
      { data: z.object({ errorMessage: z.string(), statusCode }) },
      ({ data }) => ({
        kind: "retry",
        error: { message: data.errorMessage, status: data.statusCode },
      }),
    ),
    "session.error": on(
      { ...fromMainAgent, data: z.object({ message: z.string(), statusCode }) },
      ({ data }) => ({ kind: "error", error: { message: data.message, status: data.statusCode } }),
    ),
    result: () => [{ kind: "finished" }],
  }),
};
