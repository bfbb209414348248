import { oneLine } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";
import { table } from "../../terminal/table.ts";
import { settingText } from "./setting.ts";

export const configListCommand = defineCommand({
  name: "config list",
  describe: "Show your settings for all projects",
  async handler(_args, out) {
    const { effectiveConfig, withoutSecrets } =
      await import("../../../services/store/edit-config.ts");
    const config = withoutSecrets(effectiveConfig());
    out.show(config, () => table(rows(config, "")));
    return 0;
  },
});

function rows(settings: object, prefix: string): string[][] {
  return Object.entries(settings).flatMap(([name, value]: [string, unknown]) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? rows(value, `${prefix}${name}.`)
      : [[oneLine(prefix + name), oneLine(settingText(value))]],
  );
}
