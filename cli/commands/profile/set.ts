import { resolvePaths } from "../../../services/store/paths.ts";
import { defineCommand } from "../../parser/command.ts";
import { printReport, profileTable } from "../install-text.ts";

export const profileSetCommand = defineCommand({
  name: "profile set",
  describe: "Change one value of the profile",
  target: "project",
  positionals: {
    key: {
      describe: "What to set",
      choices: [
        "test",
        "typecheck",
        "lint",
        "build",
        "format",
        "verify",
        "stack",
        "packageManager",
        "monorepo",
      ],
    },
    value: { describe: "The new value. '' clears a command, and makes verify follow the commands" },
  },
  examples: {
    "rauf profile set . test 'make test'": "Change the tests, and with them the verify command",
    "rauf profile set . verify ./ci.sh": "Verify with one script instead",
  },
  async handler({ path, key, value }, out) {
    const { update } = await import("../../../services/install/install.ts");
    const { withSetting } = await import("../../../services/install/profile.ts");
    const report = await update(resolvePaths(path), (profile) => withSetting(profile, key, value));
    printReport(out, report, [profileTable(report.profile, out.colors)], report.profile);
    return 0;
  },
});
