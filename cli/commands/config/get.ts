import { getSetting } from "../../../services/store/edit-config.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/settings.ts";
import { settingText } from "./setting-text.ts";

export default function get({ key }: Args<typeof verbs.configGet>, out: Output): number {
  const value = getSetting(key);
  out.show({ key, value: value ?? null }, () => settingText(value));
  return 0;
}
