import type { Provider } from "../../providers/provider.ts";
import { addProvider } from "../../providers/registry.ts";
import type { LLMProvider } from "./llm-provider.ts";

const registered = new Map<string, LLMProvider>();
const inUse = new Set<LLMProvider>();

/** Lets the runs of this process name the provider's `id` as their agent. */
export function registerProvider(provider: LLMProvider): void {
  addProvider(adapterOf(provider));
  registered.set(provider.id, provider);
}

/** The registered provider of that id, if there is one. It then counts as used. */
export function takeProvider(id: string): LLMProvider | undefined {
  const provider = registered.get(id);
  if (provider) inUse.add(provider);
  return provider;
}

/** Disposes of the providers that have been used since the last call. */
export async function disposeProviders(): Promise<void> {
  const providers = [...inUse];
  inUse.clear();
  await Promise.allSettled(providers.map(async (provider) => provider.dispose?.()));
}

function adapterOf(provider: LLMProvider): Provider {
  const fix = `Check the provider ${provider.id} in the program that registers it.`;
  return {
    id: provider.id,
    displayName: provider.displayName,
    install: fix,
    login: fix,
    reportsCost: false,
    reportsTokens: false,
    hasEffort: true,
    narrates: true,
    // Its program is the one that is running.
    setUp: () => ({ binary: process.execPath, args: () => [], env: {} }),
    async account() {
      const credentials = await provider.validateCredentials();
      return credentials.ok ? {} : { problem: credentials.error.message };
    },
  };
}
