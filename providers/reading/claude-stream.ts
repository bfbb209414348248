import * as z from "zod";
import type { LimitWindow, Spend, UsageReading } from "../../schemas/agent.ts";
import type { Observation, ReportedError } from "../provider.ts";
import { byType, count, maybe, on, said, toolOutput } from "./events.ts";

const CAUSES: Record<string, ReportedError["cause"]> = {
  authentication_failed: "login",
  no_credential: "login",
  model_not_found: "model",
  prompt_too_long: "prompt",
  error_max_turns: "work",
  error_max_budget_usd: "budget",
  refusal: "refused",
  server_error: "transient",
};

const word = z.string().default("").catch("");

const usage = z
  .object({
    input_tokens: count,
    cache_read_input_tokens: count,
    cache_creation_input_tokens: count,
    output_tokens: count,
  })
  .transform((used): Spend => ({
    inputTokens:
      used.input_tokens + used.cache_read_input_tokens + used.cache_creation_input_tokens,
    outputTokens: used.output_tokens,
  }));

const modelUsage = z.object({
  inputTokens: count,
  cacheReadInputTokens: count,
  cacheCreationInputTokens: count,
  outputTokens: count,
  costUSD: count,
});

const usageWindow = z.object({ utilization: maybe(z.number()), resetsAt: maybe(z.number()) });

const readBlock = byType({
  text: on({ text: z.string() }, ({ text }) => said(text)),
  thinking: on({ thinking: z.string() }, ({ thinking }) => ({ kind: "thinking", text: thinking })),
  tool_use: on(
    { id: word, name: z.string(), input: z.unknown().optional() },
    ({ id, name, input }) => ({
      kind: "tool_start",
      id,
      name,
      input,
    }),
  ),
  tool_result: on({ tool_use_id: word, content: toolOutput }, (block) => ({
    kind: "tool_end",
    id: block.tool_use_id,
    output: block.content,
  })),
});

const message = z.object({
  id: maybe(z.string()),
  content: z.array(z.unknown()),
  usage: maybe(usage),
});

const isTool = ({ kind }: Observation) => kind === "tool_start" || kind === "tool_end";

/** The messages of Claude Code, which are the same from its CLI and from its SDK. */
export const readClaude = byType({
  assistant: on({ message, parent_tool_use_id: z.string().nullish(), error: word }, (event) => {
    const { id, content, usage: spend } = event.message;
    const blocks = content.flatMap(readBlock);
    const spent: Observation[] = spend ? [{ kind: "spend", id, spend }] : [];
    if (event.parent_tool_use_id) return [...spent, ...blocks.filter(isTool)];
    if (!event.error) return [...spent, ...blocks];
    const text = blocks.map((block) => (block.kind === "text" ? block.text : "")).join("");
    return { kind: "error", error: { message: text, cause: CAUSES[event.error] } };
  }),

  user: on({ message }, (event) => event.message.content.flatMap(readBlock).filter(isTool)),

  system: on(
    {
      subtype: z.string(),
      session_id: maybe(z.string()),
      error: word,
      error_status: maybe(z.number()),
      tasks: maybe(z.array(z.object({ task_type: word }))),
    },
    ({ subtype, session_id: name, error, error_status: status, tasks }) => {
      if (subtype === "init" && name) return { kind: "conversation", name };
      if (subtype === "api_retry") {
        const reason = status ? `${status} ${error}` : "could not connect to the server";
        return { kind: "retry", error: { message: `API error: ${reason}`, status } };
      }
      if (subtype !== "background_tasks_changed" || !tasks) return [];
      const agents = tasks.filter((task) => task.task_type.includes("agent")).length;
      return { kind: "background", agents, commands: tasks.length - agents };
    },
  ),

  // Healthy runs have this event too, with `overageStatus: "rejected"`. Only `status` counts.
  rate_limit_event: on(
    {
      rate_limit_info: usageWindow.extend({
        status: word,
        rateLimitType: word,
        unifiedWindows: maybe(z.record(z.string(), usageWindow)),
      }),
    },
    ({ rate_limit_info: info }) => {
      const windows = Object.entries({ [info.rateLimitType]: info, ...info.unifiedWindows });
      // There are several weekly windows. The fullest goes last, and so is the one that is kept.
      const readings = windows.flatMap(toReading).toSorted((a, b) => a.utilization - b.utilization);
      const used: Observation = { kind: "usage", readings };
      // A short throttle is `rejected` too, but names no window.
      if (info.status !== "rejected" || !(info.rateLimitType || info.resetsAt)) return used;
      const resetsAt = info.resetsAt && info.resetsAt * 1000;
      return [used, { kind: "limit", window: windowOf(info.rateLimitType), resetsAt }];
    },
  ),

  // An API error comes as `subtype: "success"` with `is_error: true`.
  result: on(
    {
      subtype: word,
      is_error: maybe(z.boolean()),
      result: word,
      errors: z.array(z.string()).catch([]),
      api_error: word,
      api_error_status: maybe(z.number()),
      terminal_reason: word,
      stop_reason: word,
      total_cost_usd: maybe(z.number()),
      usage: maybe(usage),
      modelUsage: z.record(z.string(), modelUsage).catch({}),
      model_usage_since_last_result: maybe(z.record(z.string(), modelUsage)),
    },
    (event) => {
      // The totals of a continued conversation include its earlier starts.
      const turn = event.model_usage_since_last_result;
      const models = Object.values(event.modelUsage);
      const tokens = models.length > 0 ? totalOf(models) : (event.usage ?? totalOf([]));
      const spent: Observation = turn
        ? { kind: "turn_spend", spend: totalOf(Object.values(turn)) }
        : { kind: "total_spend", spend: { ...tokens, costUsd: event.total_cost_usd } };
      // It was told to stop, which is no error of its own.
      if (event.terminal_reason.startsWith("aborted")) return spent;
      const reasons = [event.api_error, event.terminal_reason, event.subtype, event.stop_reason];
      const error: ReportedError = {
        message: event.result || event.errors.join("\n") || event.subtype,
        status: event.api_error_status,
        cause: reasons.map((reason) => CAUSES[reason]).find(Boolean),
      };
      return [
        spent,
        event.is_error || event.subtype.startsWith("error") || error.cause === "refused"
          ? { kind: "error", error }
          : { kind: "final_text", text: event.result },
        { kind: "finished" },
      ];
    },
  ),
});

/** A result's `usage` covers only the last turn, and no sub-agent. */
function totalOf(models: z.infer<typeof modelUsage>[]): Spend {
  const total = { inputTokens: 0, outputTokens: 0, costUsd: 0 };
  for (const used of models) {
    total.inputTokens +=
      used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens;
    total.outputTokens += used.outputTokens;
    total.costUsd += used.costUSD;
  }
  return total;
}

export function windowOf(name: string): LimitWindow | undefined {
  if (name.startsWith("seven_day")) return "7d";
  return name === "five_hour" ? "5h" : undefined;
}

function toReading([name, used]: [string, z.infer<typeof usageWindow>]): UsageReading[] {
  const window = windowOf(name);
  if (!window || used.utilization === undefined) return [];
  const resetsAt = new Date((used.resetsAt ?? NaN) * 1000).toJSON() ?? undefined;
  return [{ window, utilization: Math.round(used.utilization * 1000) / 10, resetsAt }];
}
