import { VERSION } from "../../services/system/version.ts";
import { defineCommand } from "../parser/command.ts";

export const versionCommand = defineCommand({
  name: "version",
  describe: "Show the version",
  worksOnWindows: true,
  handler(_args, out) {
    out.show({ version: VERSION }, () => VERSION);
  },
});
