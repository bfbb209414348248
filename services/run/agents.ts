import type { Item } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import { providerOf } from "../../schemas/item-facts.ts";
import type { Marker } from "../../schemas/marker.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { type Agent, findProvider, resolveAgent } from "../agent/agent-choice.ts";
import { type AgentCheck, checkAgent } from "../agent/check-agent.ts";

export interface AgentFindings extends AgentCheck {
  provider: string;
  /** Why the run cannot start with it, and the fix. */
  refusal?: string;
  warnings: string[];
}

/** The agents of one run, configured from the marker as it was at the start. */
export class Agents {
  readonly #marker: Marker | undefined;
  readonly #options: RunOptions;
  readonly #resolved = new Map<string, Agent>();
  readonly #usable = new Set<string>();

  constructor(marker: Marker | undefined, options: RunOptions) {
    this.#marker = marker;
    this.#options = options;
  }

  get inUse(): Agent[] {
    return [...this.#resolved.values()];
  }

  get(provider: string): Agent {
    const agent =
      this.#resolved.get(provider) ?? resolveAgent(provider, this.#marker, this.#options.provider);
    this.#resolved.set(provider, agent);
    return agent;
  }

  /** Checks the agents of these items, the run's own if `withOwn`, and the fallback. */
  check(items: Item[], withOwn: boolean, cwd: string): Promise<AgentFindings[]> {
    const { provider, fallbackAgent } = this.#options;
    const needed = new Set(items.map((item) => providerNamedBy(item) ?? provider));
    if (withOwn) needed.add(provider);
    if (needed.size > 0 && fallbackAgent) needed.add(fallbackAgent);
    return Promise.all([...needed].map((id) => this.#checkOne(id, cwd)));
  }

  /** For an item that comes up during the run, and may name an agent that its start has not checked. */
  async refusalOf(provider: string, cwd: string): Promise<string | undefined> {
    if (this.#usable.has(provider)) return undefined;
    try {
      return (await this.#checkOne(provider, cwd)).refusal;
    } catch (error) {
      if (error instanceof RaufError) return error.message;
      throw error;
    }
  }

  async #checkOne(provider: string, cwd: string): Promise<AgentFindings> {
    const findings = findingsOf(provider, await checkAgent(this.get(provider), cwd), this.#options);
    if (findings.refusal === undefined) this.#usable.add(provider);
    return findings;
  }
}

/** An unknown one keeps its name, and is refused when it is checked. */
export function providerNamedBy(item: Item): string | undefined {
  const named = providerOf(item);
  return named ? (findProvider(named)?.id ?? named) : undefined;
}

function findingsOf(
  provider: string,
  check: AgentCheck,
  { maxCost, maxTokens, effort }: RunOptions,
): AgentFindings {
  const { reportsCost, reportsTokens, costCaveat, hasEffort } = check;
  const hasLimit =
    (maxCost !== undefined && reportsCost) || (maxTokens !== undefined && reportsTokens);
  const other = reportsTokens ? "--max-tokens" : "--iterations";
  const unlimited =
    maxCost === undefined
      ? `${provider} reports no tokens, so --max-tokens cannot stop it. Limit it with --iterations.`
      : `${provider} reports no cost, so --max-cost cannot stop it. Limit it with ${other}.`;
  const refusal =
    check.detail ?? ((maxCost ?? maxTokens) !== undefined && !hasLimit ? unlimited : undefined);
  const warnings = [
    ...(maxCost !== undefined && costCaveat ? [costCaveat] : []),
    ...(effort !== undefined && !hasEffort
      ? [`${provider} has no setting for effort, and works as usual.`]
      : []),
  ];
  return { ...check, provider, refusal, warnings };
}
