import { canonicalProvider } from "../../../services/agent/agent-choice.ts";
import { getSetting, setSetting } from "../../../services/store/edit-config.ts";
import { toolConfigFile } from "../../../services/store/settings.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/settings.ts";

export default async function set(
  { key, value }: Args<typeof verbs.configSet>,
  out: Output,
): Promise<number> {
  const namesAgent = key === "defaultProvider" || key === "defaultAgent";
  await setSetting(key, namesAgent ? canonicalProvider(value) : value);
  out.report({ key, value: getSetting(key) }, () => `Set ${key} in ${toolConfigFile()}`);
  return 0;
}
