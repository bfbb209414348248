import type { Item } from "../../schemas/backlog.ts";
import { providerOf } from "../../schemas/item-facts.ts";
import type { Marker } from "../../schemas/marker.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { type AgentFindings, Agents } from "../run/agents.ts";
import { groupBy } from "../system/group-by.ts";
import { type Check, examine, type Diagnosis, ok, problem, warning } from "./check.ts";

/** Checks the run's agent, its fallback, and those that pending items name. */
export async function checkAgents(
  marker: Marker | undefined,
  options: RunOptions,
  items: Item[],
  cwd: string,
): Promise<Check[]> {
  const pending = items.filter((item) => item.status === "pending");
  const groups = [...groupBy(pending, (item) => providerOf(item) ?? options.provider).values()];
  // One at a time, so that an unknown agent does not hide what another lacks.
  const checks = await Promise.all(
    (groups.length > 0 ? groups : [[]]).map((group) =>
      examine("agent", async () =>
        describe(await new Agents(marker, options).check(group, group.length === 0, cwd)),
      ),
    ),
  );
  return [...new Map(checks.flat().map((check) => [check.message, check])).values()];
}

function describe(findings: AgentFindings[]): (Diagnosis | Check)[] {
  return findings.flatMap(({ provider, available, refusal, loggedIn, pays, warnings }) => {
    if (!available) return [problem(refusal ?? "")];
    const login = loggedIn
      ? " and logged in."
      : ". The first attempt will show whether its login or key works.";
    const billing = [
      ...(pays ? [ok(pays)] : []),
      ...(refusal ? [problem(refusal)] : []),
      ...warnings.map(warning),
    ];
    return [
      ok(`${provider} is installed${login}`),
      ...billing.map((finding) => ({ subject: "billing" as const, ...finding })),
    ];
  });
}
