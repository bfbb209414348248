import { RaufError } from "../../schemas/error.ts";
import type { Profile } from "../../schemas/marker.ts";
import { composeVerify } from "./detect/detect-profile.ts";
import { COMMAND_NAMES, type Commands } from "./detect/detected.ts";

/** Sets commands, where empty text clears one. `verify` follows them, unless the user wrote it. */
export function withCommands(profile: Profile, given: Commands): Profile {
  const changes = COMMAND_NAMES.flatMap((name) =>
    given[name] === undefined ? [] : [[name, given[name]?.trim() || null] as const],
  );
  if (changes.length === 0) return profile;
  const commands = { ...profile.commands, ...Object.fromEntries(changes) };
  const verify = hasOwnVerify(profile) ? profile.verify : composeVerify(commands);
  return { ...profile, commands, verify };
}

export function hasOwnVerify({ verify, commands }: Profile): boolean {
  const joined = COMMAND_NAMES.flatMap((name) => commands?.[name] || []).join(" && ");
  return !!verify && verify !== composeVerify(commands) && verify !== joined;
}

export function withSetting(profile: Profile, key: string, value: string): Profile {
  switch (key) {
    case "verify":
      return { ...profile, verify: value.trim() || composeVerify(profile.commands) };
    case "stack":
      return { ...profile, stack: value || "unknown" };
    case "packageManager":
      return { ...profile, packageManager: value || null };
    case "monorepo":
      if (value === "true" || value === "false") return { ...profile, monorepo: value === "true" };
      throw new RaufError(
        "USAGE_ERROR",
        `monorepo takes true or false, not ${JSON.stringify(value)}.`,
      );
    default:
      return withCommands(profile, { [key]: value });
  }
}
