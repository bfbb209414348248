import * as z from "zod";
import type { Provider, Setup } from "../../providers/provider.ts";
import { PROVIDERS } from "../../providers/registry.ts";
import { RaufError } from "../../schemas/error.ts";
import { providerOf } from "../../schemas/item-facts.ts";
import type { Marker, ProviderConfig } from "../../schemas/marker.ts";
import { oneLine } from "../../schemas/text.ts";
import { readToolConfig, toolConfigFile } from "../store/settings.ts";
import { secretsIn } from "../system/secrets.ts";

/** `${VAR}`, but for those that differ from one attempt to the next. */
const VARIABLE = /\$\{(?!PWD\}|RAUF_ITEM_ID\}|RAUF_SLOT\})(\w+)\}/g;

/** A provider with its configuration. It may hold secrets, so it is never written anywhere. */
export interface Agent {
  provider: string;
  displayName: string;
  /** The sandbox and approval settings, for the log. */
  policy?: string;
  adapter: Provider;
  setup: Setup;
  /** The secrets in its configuration. */
  secrets: string[];
}

export function canonicalProvider(id: string): string {
  return requireProvider(id).id;
}

/** The provider of the items that name none. */
export function runProviderOf(flag: string | undefined, marker: Marker | undefined): string {
  const chosen = flag ?? namedBy(marker);
  if (chosen !== undefined) return canonicalProvider(chosen);
  const { defaultProvider, defaultAgent } = readToolConfig();
  return canonicalProvider(defaultProvider ?? defaultAgent ?? "claude-cli");
}

/** The project's settings go over the user's, key by key, for the one provider that they belong to. */
export function resolveAgent(
  provider: string,
  marker: Marker | undefined,
  runProvider: string,
): Agent {
  const adapter = requireProvider(provider);
  const ownsMarkerConfig = findProvider(namedBy(marker) ?? runProvider) === adapter;
  const project = (ownsMarkerConfig && marker?.options?.providerConfig) || {};
  const config = expand({ ...userConfig(adapter, project), ...project });
  try {
    const setup = adapter.setUp(config);
    const { id, displayName } = adapter;
    return {
      provider: id,
      displayName,
      policy: setup.policy,
      adapter,
      setup,
      secrets: secretsIn(config),
    };
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
    const faults = error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
    const places = [
      ...(ownsMarkerConfig ? ["options.providerConfig in .rauf.json"] : []),
      `providers.${adapter.id} in ${toolConfigFile()}`,
    ];
    throw new RaufError(
      "VALIDATION_ERROR",
      `The settings for ${adapter.id} are not valid (${faults.join("; ")}). Correct ${places.join(" or ")}.`,
    );
  }
}

/** Whether a key or a token is written out in the marker, instead of named as `${VAR}`. */
export function holdsLiteralSecret(marker: Marker | undefined): boolean {
  return secretsIn(marker?.options).some((secret) => !/\$\{?[A-Za-z_]/.test(secret));
}

function namedBy(marker: Marker | undefined): string | undefined {
  return providerOf(marker?.options ?? {});
}

export function findProvider(name: string): Provider | undefined {
  return PROVIDERS.find(({ id, aliases }) => id === name || aliases?.includes(name));
}

function requireProvider(id: string): Provider {
  const provider = findProvider(id);
  if (provider) return provider;
  const known = PROVIDERS.map((each) => each.id).join(", ");
  throw new RaufError(
    "USAGE_ERROR",
    `There is no agent "${oneLine(id, 80)}". Choose one of: ${known}.`,
  );
}

function userConfig(adapter: Provider, project: ProviderConfig): ProviderConfig {
  const entries = Object.entries(readToolConfig().providers ?? {});
  const config = entries.find(([name]) => findProvider(name) === adapter)?.[1] ?? {};
  // One program's arguments and keys are not for another.
  return project.binary && config.binary && project.binary !== config.binary ? {} : config;
}

/** An argument keeps a `${VAR}` that is not set, since it may be meant for a shell. */
function expand(value: unknown, isArgument = false): unknown {
  if (typeof value === "string") {
    return value.replace(
      VARIABLE,
      (whole, name: string) => process.env[name] ?? (isArgument ? whole : ""),
    );
  }
  if (Array.isArray(value)) return value.map((each) => expand(each, true));
  if (!(value instanceof Object)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, expand(each)]));
}
