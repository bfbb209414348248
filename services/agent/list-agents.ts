import type { Provider } from "../../providers/provider.ts";
import { PROVIDERS } from "../../providers/registry.ts";
import { RaufError } from "../../schemas/error.ts";
import type { Marker } from "../../schemas/marker.ts";
import { resolvePaths } from "../store/paths.ts";
import { readMarker } from "../store/settings.ts";
import { resolveAgent, runProviderOf } from "./agent-choice.ts";
import { checkAgent } from "./check-agent.ts";

export interface AgentListing {
  id: string;
  displayName: string;
  binaryName?: string;
  available: boolean;
  /** Who pays, or why it is not available. */
  detail?: string;
  /** Whether a run here would use it when none is named. */
  isDefault: boolean;
}

/** Every agent, as it is set up for a folder. The folder need not be a project. */
export function listAgents(folder: string): Promise<AgentListing[]> {
  const paths = resolvePaths(folder);
  const marker = valueOrFault(() => readMarker(paths));
  const usable = marker instanceof RaufError ? undefined : marker;
  return Promise.all(PROVIDERS.map((provider) => listingOf(provider, usable, paths.projectPath)));
}

async function listingOf(
  provider: Provider,
  marker: Marker | undefined,
  cwd: string,
): Promise<AgentListing> {
  const { id, displayName } = provider;
  const chosen = valueOrFault(() => runProviderOf(undefined, marker));
  const known = { id, displayName, binaryName: provider.binaryName };
  const isDefault = chosen === id;
  // Settings in a marker that names no agent would be those of whichever agent is run.
  const agent = valueOrFault(() => resolveAgent(id, marker, id));
  if (agent instanceof RaufError)
    return { ...known, available: false, detail: agent.message, isDefault };
  const { available, detail, pays } = await checkAgent(agent, cwd);
  const binaryName = provider.library ? undefined : agent.setup.binary;
  return { ...known, binaryName, available, detail: detail ?? pays, isDefault };
}

/** A fault in the user's settings is something to report here, not a reason to stop. */
export function valueOrFault<T>(compute: () => T): T | RaufError {
  try {
    return compute();
  } catch (error) {
    if (error instanceof RaufError) return error;
    throw error;
  }
}
