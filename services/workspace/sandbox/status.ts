import { RaufError } from "../../../schemas/error.ts";
import type { WorkspaceSettings } from "../workspace.ts";
import { tryBubblewrap } from "./bubblewrap.ts";

type Settings = Pick<WorkspaceSettings, "sandbox" | "sandboxAllow">;

const DENIAL =
  /\b(EROFS|EACCES|EPERM|EBUSY)\b|read-only|permission denied|not permitted|sandbox|bwrap|credentials|docker (daemon|api)|docker\.sock|ssh-agent|host key verification|could not read username|gh auth login|open display/i;

/** Whether commands will run in a sandbox. Throws if the settings demand one that cannot be had. */
export async function sandboxStatus(
  settings: Settings,
): Promise<{ active: boolean; message: string }> {
  const none = "There is no sandbox, so agents have all of your rights";
  if (settings.sandbox === "off") return { active: false, message: `${none}: it is turned off.` };
  const trial = await tryBubblewrap();
  if ("program" in trial) {
    return { active: true, message: "Agents and the project's commands run in a sandbox." };
  }
  if (settings.sandbox === "auto") return { active: false, message: `${none}: ${trial.problem}.` };
  throw new RaufError(
    "SETUP_FAILED",
    `The sandbox is set to "${settings.sandbox}", but ${trial.problem}. To run without one, pass --sandbox off.`,
  );
}

/** Names the sandbox as a possible cause. With `text`, only if that looks like a denial. */
export async function sandboxHint(settings: Settings, text?: string): Promise<string | undefined> {
  if (text !== undefined && !DENIAL.test(text)) return undefined;
  if (!(await sandboxStatus(settings)).active) return undefined;
  return "The sandbox may be the cause: allow what is needed with options.sandboxAllow.read, .write, .env or .sockets in .rauf.json, or try --sandbox off.";
}
