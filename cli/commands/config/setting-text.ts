import { plain } from "../../../schemas/text.ts";

export function settingText(value: unknown): string {
  return plain(typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
}
