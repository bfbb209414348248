import type { Item } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import { providerOf } from "../../schemas/item-facts.ts";
import type { Marker } from "../../schemas/marker.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { type Agent, canonicalProvider, resolveAgent } from "../agent/agent-choice.ts";
import { checkAgent } from "../agent/check-agent.ts";

/** The agents of one run, configured from the marker as it was at the start. */
export class Agents {
  readonly #marker: Marker;
  readonly #options: RunOptions;
  readonly #resolved = new Map<string, Agent>();

  constructor(marker: Marker, options: RunOptions) {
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

  /** Checks every agent that these items, a review or the fallback may need. */
  async check(items: Item[], reviews: boolean, cwd: string) {
    const { provider, fallbackAgent } = this.#options;
    const needed = new Set(items.map((item) => providerNamedBy(item) ?? provider));
    if (reviews) needed.add(provider);
    if (needed.size > 0 && fallbackAgent) needed.add(fallbackAgent);
    const checks = await Promise.all(
      [...needed].map(async (id) => ({ provider: id, ...(await checkAgent(this.get(id), cwd)) })),
    );
    const unusable = checks.filter((check) => !check.available);
    if (unusable.length === 0) return checks;
    throw new RaufError("AGENT_UNAVAILABLE", unusable.map((check) => check.detail).join("\n"), {
      providers: unusable.map((check) => check.provider),
    });
  }
}

export function providerNamedBy(item: Item): string | undefined {
  const named = providerOf(item);
  return named ? canonicalProvider(named) : undefined;
}
