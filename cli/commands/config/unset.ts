import { defineCommand } from "../../parser/command.ts";
import { KEY } from "./setting.ts";

export const configUnsetCommand = defineCommand({
  name: "config unset",
  describe: "Return one setting to its default",
  positionals: { key: KEY },
  async handler({ key }, out) {
    const { setSetting } = await import("../../../services/store/edit-config.ts");
    const { toolConfigFile } = await import("../../../services/store/settings.ts");
    await setSetting(key, undefined);
    out.report({ unset: key }, () => `${key} is not set in ${toolConfigFile()}`);
    return 0;
  },
});
