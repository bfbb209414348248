import { detectProfile } from "../../../services/install/detect/detect-profile.ts";
import { update } from "../../../services/install/install.ts";
import { resolvePaths } from "../../../services/store/paths.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/projects.ts";
import { profileTable } from "./install-text.ts";

export default async function detect(
  { path, save }: Args<typeof verbs.detectProfile>,
  out: Output,
): Promise<number> {
  const paths = resolvePaths(path);
  const profile = detectProfile(paths.projectPath);
  if (save) await update(paths, (old) => ({ ...old, ...profile }));
  out.show(profile, () => profileTable(profile, out.colors));
  out.say(
    save ? "\nSaved in .rauf.json." : "\nNothing was changed. Add --save to use this profile.",
  );
  return 0;
}
