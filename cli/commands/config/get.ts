import { defineCommand } from "../../parser/command.ts";
import { KEY, settingText } from "./setting.ts";

export const configGetCommand = defineCommand({
  name: "config get",
  describe: "Show one setting",
  positionals: { key: KEY },
  async handler({ key }, out) {
    const { getSetting } = await import("../../../services/store/edit-config.ts");
    const value = getSetting(key);
    out.show({ key, value: value ?? null }, () => settingText(value));
    return 0;
  },
});
