import { plain } from "../../../schemas/text.ts";

export const KEY = { describe: "A key of ~/.rauf/config.json, with dots for nested keys" };

export function settingText(value: unknown): string {
  return plain(typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
}
