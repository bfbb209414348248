import { oneLine, plain } from "../../schemas/text.ts";
import { defineCommand } from "../parser/command.ts";
import { table } from "../terminal/table.ts";

const KEY = { describe: "A key of ~/.rauf/config.json, with dots for nested keys" };

export const configCommands = [
  defineCommand({
    name: "config list",
    describe: "Show your settings for all projects",
    async handler(_args, out) {
      const { effectiveConfig, withoutSecrets } =
        await import("../../services/store/edit-config.ts");
      const config = withoutSecrets(effectiveConfig());
      out.show(config, () => table(rows(config, "")));
    },
  }),

  defineCommand({
    name: "config get",
    describe: "Show one setting",
    positionals: { key: KEY },
    async handler({ key }, out) {
      const { getSetting } = await import("../../services/store/edit-config.ts");
      const value = getSetting(key);
      out.show({ key, value: value ?? null }, () => settingText(value));
    },
  }),

  defineCommand({
    name: "config set",
    describe: "Change one setting",
    positionals: {
      key: KEY,
      value: { describe: "Text, or JSON where the key takes more than text" },
    },
    examples: {
      "rauf config set defaultProvider codex": "Use Codex wherever a project names no agent",
      "rauf config set providers.claude-cli.billing api-key": "Set a nested key",
    },
    async handler({ key, value }, out) {
      const { canonicalProvider } = await import("../../services/agent/agent-choice.ts");
      const { getSetting, setSetting } = await import("../../services/store/edit-config.ts");
      const { toolConfigFile } = await import("../../services/store/settings.ts");
      const namesAgent = key === "defaultProvider" || key === "defaultAgent";
      await setSetting(key, namesAgent ? canonicalProvider(value) : value);
      out.report({ key, value: getSetting(key) }, () => `Set ${key} in ${toolConfigFile()}`);
    },
  }),

  defineCommand({
    name: "config unset",
    describe: "Return one setting to its default",
    positionals: { key: KEY },
    async handler({ key }, out) {
      const { setSetting } = await import("../../services/store/edit-config.ts");
      const { toolConfigFile } = await import("../../services/store/settings.ts");
      await setSetting(key, undefined);
      out.report({ unset: key }, () => `${key} is not set in ${toolConfigFile()}`);
    },
  }),
];

function rows(settings: object, prefix: string): string[][] {
  return Object.entries(settings).flatMap(([name, value]: [string, unknown]) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? rows(value, `${prefix}${name}.`)
      : [[oneLine(prefix + name), oneLine(settingText(value))]],
  );
}

function settingText(value: unknown): string {
  return plain(typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
}
