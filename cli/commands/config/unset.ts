import { setSetting } from "../../../services/store/edit-config.ts";
import { toolConfigFile } from "../../../services/store/settings.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/settings.ts";

export default async function unset(
  { key }: Args<typeof verbs.configUnset>,
  out: Output,
): Promise<number> {
  await setSetting(key, undefined);
  out.report({ unset: key }, () => `${key} is not set in ${toolConfigFile()}`);
  return 0;
}
