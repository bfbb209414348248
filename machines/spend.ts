import type { Spend } from "../schemas/agent.ts";

export const NO_SPEND: Spend = { inputTokens: 0, outputTokens: 0 };

/** The cost stays unknown until an agent reports one. */
export function addSpend(total: Spend, more: Spend): Spend {
  return {
    inputTokens: total.inputTokens + more.inputTokens,
    outputTokens: total.outputTokens + more.outputTokens,
    costUsd: more.costUsd === undefined ? total.costUsd : (total.costUsd ?? 0) + more.costUsd,
  };
}
