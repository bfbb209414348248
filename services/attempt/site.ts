import type { EventBody } from "../../schemas/events.ts";
import type { Marker } from "../../schemas/marker.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { requireCheckout } from "../landing/readiness.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { redactor, secretsIn } from "../system/secrets.ts";
import type { Pool } from "../workspace/pool.ts";

/** A project on this machine, with all that is needed to run agents and verify in its workspaces. */
export interface Site extends Pool {
  paths: BacklogPaths;
  /** Those of the environment and of the agents' settings. */
  secrets: string[];
  emit: (event: EventBody) => void;
}

export function siteOf(
  paths: BacklogPaths,
  { options: marked = {} }: Marker,
  options: Pick<RunOptions, "sandbox" | "verifyTimeoutMinutes">,
  { secrets = [], emit = () => {} }: Partial<Pick<Site, "secrets" | "emit">> = {},
): Site {
  const settings = {
    setup: marked.setup,
    timeoutMs: options.verifyTimeoutMinutes * 60_000,
    sandbox: options.sandbox,
    sandboxAllow: marked.sandboxAllow ?? {},
    redact: redactor(secrets),
  };
  const known = [...secrets, ...secretsIn({ ...process.env })];
  return {
    paths,
    checkout: requireCheckout(paths),
    projectPath: paths.projectPath,
    settings,
    secrets: known,
    emit,
  };
}

export function notice(
  { emit }: Pick<Site, "emit">,
  message: string,
  itemId?: string,
  level: "info" | "warning" = "info",
): void {
  emit({ type: "notice", level, message, itemId });
}
