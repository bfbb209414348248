import type { EventBody } from "../../schemas/events.ts";
import type { Marker } from "../../schemas/marker.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { readPrivateFiles } from "../checks/files/private-files.ts";
import type { Checkout } from "../git/checkout.ts";
import { readSettings, type Setting } from "../git/settings.ts";
import { requireCheckout } from "../landing/readiness.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { isGuessable, secretsIn } from "../system/secrets.ts";
import type { Pool } from "../workspace/pool.ts";

/** A project on this machine, with all that is needed to run agents and verify in its workspaces. */
export interface Site extends Pool {
  paths: BacklogPaths;
  emit: (event: EventBody) => void;
  /** Like the marker, they hold for a whole run as they were when it first asked. */
  gitSettings: () => Promise<Setting[]>;
}

export function siteOf(
  paths: BacklogPaths,
  { options: marked = {} }: Marker,
  options: Pick<RunOptions, "sandbox" | "verifyTimeoutMinutes">,
  { secrets = [], emit = () => {} }: { secrets?: string[]; emit?: Site["emit"] } = {},
): Site {
  const settings = {
    setup: marked.setup,
    timeoutMs: options.verifyTimeoutMinutes * 60_000,
    sandbox: options.sandbox,
    sandboxAllow: marked.sandboxAllow ?? {},
    secrets: [...secrets, ...secretsIn({ ...process.env })],
  };
  const checkout = requireCheckout(paths);
  let reading: Promise<Setting[]> | undefined;
  const gitSettings = () => (reading ??= readSettings(checkout));
  return { paths, checkout, projectPath: paths.projectPath, settings, emit, gitSettings };
}

/** Those in the checkout's ignored files, such as `.env`, of which every workspace has a copy. */
export async function usersSecrets(checkout: Checkout): Promise<string[]> {
  const { files } = await readPrivateFiles(checkout);
  return files.flatMap((file) => file.secrets).filter((secret) => !isGuessable(secret));
}

export function notice(
  { emit }: Pick<Site, "emit">,
  message: string,
  itemId?: string,
  level: "info" | "warning" = "info",
): void {
  emit({ type: "notice", level, message, itemId });
}
