import type { Item } from "../../schemas/backlog.ts";
import type { Marker } from "../../schemas/marker.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { Agents } from "../run/agents.ts";
import { type Check, type Finding, ok, problem, warning } from "./check.ts";

/** Checks the run's agent, its fallback, and those that pending items name. */
export async function checkAgents(
  marker: Marker | undefined,
  options: RunOptions,
  items: Item[],
  cwd: string,
): Promise<(Finding | Check)[]> {
  const pending = items.filter((item) => item.status === "pending");
  const findings = await new Agents(marker, options).check(pending, pending.length === 0, cwd);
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
