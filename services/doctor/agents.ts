import type { Item } from "../../schemas/backlog.ts";
import { providerOf } from "../../schemas/item-facts.ts";
import type { Marker } from "../../schemas/marker.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { resolveAgent } from "../agent/agent-choice.ts";
import { checkAgent } from "../agent/check-agent.ts";
import { type Check, examine, ok, problem, warning } from "./check.ts";

/** Checks the run's agent, its fallback, and those that pending items name. */
export async function checkAgents(
  marker: Marker | undefined,
  options: RunOptions,
  items: Item[],
  cwd: string,
): Promise<Check[]> {
  const pending = items.filter((item) => item.status === "pending");
  const named = pending.map((item) => providerOf(item) || options.provider);
  const ids = new Set(
    [...(named.length > 0 ? named : [options.provider]), options.fallbackAgent ?? []].flat(),
  );
  const seen = new Set<string>();
  const checks = [...ids].map((id) =>
    examine("agent", async () => {
      const agent = resolveAgent(id, marker, options.provider);
      if (seen.has(agent.provider)) return [];
      seen.add(agent.provider);
      const { detail, loggedIn, pays, reportsCost } = await checkAgent(agent, cwd);
      if (detail) return [problem(detail)];
      const login = loggedIn
        ? " and logged in."
        : ". The first attempt will show whether its login or key works.";
      const unbounded = options.maxCost !== undefined && !reportsCost;
      const billing = [
        ...(pays ? [ok(pays)] : []),
        ...(unbounded
          ? [
              warning(
                `${agent.provider} reports no cost, so maxCost cannot stop it. Bound the run with --iterations.`,
              ),
            ]
          : []),
      ];
      return [
        ok(`${agent.provider} is installed${login}`),
        ...billing.map((finding) => ({ subject: "billing" as const, ...finding })),
      ];
    }),
  );
  return (await Promise.all(checks)).flat();
}
