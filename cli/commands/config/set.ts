import { defineCommand } from "../../parser/command.ts";
import { KEY } from "./setting.ts";

export const configSetCommand = defineCommand({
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
    const { canonicalProvider } = await import("../../../services/agent/agent-choice.ts");
    const { getSetting, setSetting } = await import("../../../services/store/edit-config.ts");
    const { toolConfigFile } = await import("../../../services/store/settings.ts");
    const namesAgent = key === "defaultProvider" || key === "defaultAgent";
    await setSetting(key, namesAgent ? canonicalProvider(value) : value);
    out.report({ key, value: getSetting(key) }, () => `Set ${key} in ${toolConfigFile()}`);
    return 0;
  },
});
