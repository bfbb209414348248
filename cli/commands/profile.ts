import { plain } from "../../schemas/text.ts";
import { resolvePaths } from "../../services/store/paths.ts";
import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";
import { profileTable, printReport } from "./install-text.ts";

export const profileCommands = [
  defineCommand({
    name: "profile show",
    describe: "Show the project's stack and its verify command",
    target: "project",
    async handler({ path }, out) {
      const { requireMarker } = await import("../../services/store/settings.ts");
      const { profile = {} } = requireMarker(resolvePaths(path));
      out.show(profile, () => profileTable(profile, out.colors));
    },
  }),

  defineCommand({
    name: "profile detect",
    describe: "Show the profile that the project's files suggest now",
    target: "project",
    flags: { save: flag.toggle("Replace the project's profile with it") },
    async handler({ path, save }, out) {
      const { detectChecks } = await import("../../services/install/detect/detect-profile.ts");
      const { update } = await import("../../services/install/install.ts");
      const paths = resolvePaths(path);
      const { profile, notes } = detectChecks(paths.projectPath);
      if (save) await update(paths, (old) => ({ ...old, ...profile }));
      out.show(profile, () => profileTable(profile, out.colors));
      for (const note of notes) out.warn(`${out.colors.yellow("Note:")} ${plain(note)}`);
      out.say(
        save ? "\nSaved in .rauf.json." : "\nNothing was changed. Add --save to use this profile.",
      );
    },
  }),

  defineCommand({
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
      value: {
        describe: "The new value. '' clears a command, and makes verify follow the commands",
      },
    },
    examples: {
      "rauf profile set . test 'make test'": "Change the tests, and with them the verify command",
      "rauf profile set . verify ./ci.sh": "Verify with one script instead",
    },
    async handler({ path, key, value }, out) {
      const { update } = await import("../../services/install/install.ts");
      const { withSetting } = await import("../../services/install/profile.ts");
      const report = await update(resolvePaths(path), (profile) =>
        withSetting(profile, key, value),
      );
      printReport(out, report, [profileTable(report.profile, out.colors)], report.profile);
    },
  }),
];
