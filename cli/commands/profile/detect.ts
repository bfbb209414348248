import { resolvePaths } from "../../../services/store/paths.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { profileTable } from "../install-text.ts";

export const profileDetectCommand = defineCommand({
  name: "profile detect",
  describe: "Show the profile that the project's files suggest now",
  target: "project",
  flags: { save: flag.toggle("Replace the project's profile with it") },
  async handler({ path, save }, out) {
    const { detectProfile } = await import("../../../services/install/detect/detect-profile.ts");
    const { update } = await import("../../../services/install/install.ts");
    const paths = resolvePaths(path);
    const profile = detectProfile(paths.projectPath);
    if (save) await update(paths, (old) => ({ ...old, ...profile }));
    out.show(profile, () => profileTable(profile, out.colors));
    out.say(
      save ? "\nSaved in .rauf.json." : "\nNothing was changed. Add --save to use this profile.",
    );
    return 0;
  },
});
