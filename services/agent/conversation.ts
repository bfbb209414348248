import type { AgentResult, Spend } from "../../schemas/agent.ts";
import { oneLine } from "../../schemas/text.ts";
import { checksum } from "../system/safe-name.ts";

/** A conversation that an agent keeps, and that a later start can continue. */
export interface StoredConversation {
  /** The agent's own name for it. */
  name: string;
  /** Some agents count tokens from the conversation's beginning. This is their last count. */
  counted: Spend;
}

interface Owner {
  provider: string;
  cwd: string;
}

/** All that a later start needs, as one string that the caller only has to keep. */
export function conversationIdOf({ name, counted }: StoredConversation, owner: Owner): string {
  return [name, keyOf(owner), counted.inputTokens, counted.outputTokens].join(":");
}

/**
 * `undefined` if the id is another agent's or another folder's. Told to continue one from
 * elsewhere, pi asks a question and opencode hangs.
 */
export function conversationOf(id: string, owner: Owner): StoredConversation | undefined {
  const [, name, key, input, output] = /^(\w[\w-]*):(\w+):(\d+):(\d+)$/.exec(id) ?? [];
  if (!name || key !== keyOf(owner)) return undefined;
  return { name, counted: { inputTokens: Number(input), outputTokens: Number(output) } };
}

/** Each agent has its own words for a conversation that is gone, but all fail before they name it. */
export function isUnexplained({ exitCode, signal, failure }: AgentResult): boolean {
  return exitCode > 0 && signal.kind === "none" && (failure?.kind ?? "unknown") === "unknown";
}

export function lostConversation(result: AgentResult): AgentResult {
  const message = oneLine(`The conversation cannot be continued. ${result.errorTail}`, 1000);
  return { ...result, failure: { kind: "bad_request", cause: "conversation", message } };
}

function keyOf({ provider, cwd }: Owner): string {
  return checksum(`${provider} ${cwd}`);
}
