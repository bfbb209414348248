import { resolvePaths } from "../../../services/store/paths.ts";
import { requireMarker } from "../../../services/store/settings.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/projects.ts";
import { profileTable } from "./install-text.ts";

export default function show({ path }: Args<typeof verbs.showProfile>, out: Output): number {
  const { profile = {} } = requireMarker(resolvePaths(path));
  out.show(profile, () => profileTable(profile, out.colors));
  return 0;
}
