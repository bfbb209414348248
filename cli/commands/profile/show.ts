import { resolvePaths } from "../../../services/store/paths.ts";
import { defineCommand } from "../../parser/command.ts";
import { profileTable } from "../install-text.ts";

export const profileShowCommand = defineCommand({
  name: "profile show",
  describe: "Show the project's stack and its verify command",
  target: "project",
  async handler({ path }, out) {
    const { requireMarker } = await import("../../../services/store/settings.ts");
    const { profile = {} } = requireMarker(resolvePaths(path));
    out.show(profile, () => profileTable(profile, out.colors));
    return 0;
  },
});
