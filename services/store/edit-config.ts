import { realpathSync } from "node:fs";
import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import { providerConfigSchema } from "../../schemas/marker.ts";
import { type ToolConfig, toolConfigSchema } from "../../schemas/tool-config.ts";
import { secretsIn } from "../system/secrets.ts";
import { withLock } from "../process/file-lock.ts";
import { ifPresent, writeAtomic } from "../system/files.ts";
import { assertValid, formatJson } from "../system/json-file.ts";
import { readToolConfig, toolConfigFile } from "./settings.ts";

const KEYS = Object.keys(toolConfigSchema.shape).filter((key) => key !== "defaultAgent");

/** The user's settings, over the values that apply where there is none. */
export function effectiveConfig(): ToolConfig {
  const { defaultAgent = "claude-cli", ...config } = readToolConfig();
  const defaults = { rootDirectory: process.cwd(), port: 5173, theme: "system" } as const;
  return { ...defaults, defaultProvider: defaultAgent, usageEndpoint: false, ...config };
}

/** For a listing, which people paste into bug reports. `${VAR}` is no secret, and stays. */
export function withoutSecrets(config: ToolConfig): ToolConfig {
  const secrets = secretsIn(config).filter((secret) => !secret.startsWith("${"));
  const hide = (_key: string, value: unknown) =>
    typeof value === "string" && secrets.some((secret) => value.includes(secret))
      ? "[redacted]"
      : value;
  return JSON.parse(JSON.stringify(config, hide));
}

/** Gives `undefined` for a key that is not set and has no default. */
export function getSetting(key: string): unknown {
  const config = effectiveConfig();
  return parseKey(key, config).reduce<unknown>((value, name) => fieldsOf(value).get(name), config);
}

/** Stores `text` as JSON where the key takes that, else as text. `undefined` removes the key. */
export async function setSetting(key: string, text: string | undefined): Promise<void> {
  const file = toolConfigFile();
  await withLock(`${file}.lock`, () => {
    const current = readToolConfig();
    const names = parseKey(key, text === undefined ? current : {});
    const base = names[0] === "defaultProvider" ? { ...current, defaultAgent: undefined } : current;
    const candidates = readings(key, text).map((value) => withValue(base, names, value));
    const config =
      candidates.find((value) => toolConfigSchema.safeParse(value).success) ?? candidates[0];
    assertValid(config, toolConfigSchema, "The setting");
    // The file may be a link into the user's dotfiles, and may hold keys.
    writeAtomic(ifPresent(() => realpathSync(file)) ?? file, formatJson(config), { mode: 0o600 });
  });
}

function parseKey(key: string, present: object): string[] {
  const names = key.replace(/^defaultAgent$/, "defaultProvider").split(".");
  const [first = ""] = names;
  if (!names.includes("") && (KEYS.includes(first) || Object.hasOwn(present, first))) return names;
  throw new RaufError(
    "USAGE_ERROR",
    `There is no setting "${key}". There are: ${KEYS.join(", ")}.`,
  );
}

function readings(key: string, text: string | undefined): unknown[] {
  if (text === undefined || /\.env\.[^.]+$/.test(key)) return [text];
  if (key === "rootDirectory") return [path.resolve(text)];
  try {
    return [JSON.parse(text), text];
  } catch {
    return [text];
  }
}

function withValue(holder: unknown, [name, ...below]: string[], value: unknown): unknown {
  if (name === undefined) return value;
  const fields = fieldsOf(holder);
  if (value === undefined && !fields.has(name)) return holder;
  const changed = withValue(fields.get(name), below, value);
  if (changed === undefined) fields.delete(name);
  else fields.set(name, changed);
  return Object.fromEntries(fields);
}

function fieldsOf(value: unknown): Map<string, unknown> {
  return new Map(Object.entries(providerConfigSchema.safeParse(value).data ?? {}));
}
