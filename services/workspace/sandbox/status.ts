import { someOf } from "../../../schemas/text.ts";
import type { WorkspaceSettings } from "../workspace.ts";
import { chooseSandbox } from "./choose.ts";
import { withoutTokens } from "./hidden-variables.ts";

type SandboxSettings = Pick<WorkspaceSettings, "sandbox" | "sandboxAllow">;

/** How programs report a path that cannot be written, or a login or a socket that is not there. */
const DENIAL =
  /\b(EROFS|EACCES|EPERM|EBUSY)\b|read-?only file|permission denied|not permitted|resource busy|sandbox|bwrap|credentials|kubeconfig|docker (daemon|api|environment)|docker\.sock|container runtime|ssh.agent|host key verification|could not read username|gh auth login|no secret key|open display|\/run\/\S+/i;
const LOGIN_DENIAL = /\b40[13]\b|auth|credential|token|access.?key|hidden-by-rauf/i;
const NETWORK_DENIAL =
  /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|403)\b|allow ?list|resolve host|name resolution|no such host|connection refused|unreachable|fetch failed|forbidden|tunnel|proxy/i;

/** Whether commands will run in a sandbox. Throws if the settings demand one that cannot be had. */
export async function sandboxStatus(
  settings: SandboxSettings,
): Promise<{ active: boolean; message: string }> {
  const sandbox = await chooseSandbox(settings.sandbox);
  if (sandbox.kind === "none") {
    const message = `There is no sandbox, so agents have all of your rights: ${sandbox.reason}.`;
    return { active: false, message };
  }
  const network = sandbox.runtime ? "only listed hosts can be reached" : "the network is open";
  const caveat = sandbox.kind === "seatbelt" ? "; it is untested on macOS" : "";
  const message = `Agents run in a sandbox: your credentials are hidden, and ${network}${caveat}.`;
  return { active: true, message };
}

/** Names the sandbox as a possible cause. With `text`, only if that looks like a denial. */
export async function sandboxHint(
  settings: SandboxSettings,
  text?: string,
): Promise<string | undefined> {
  if (!(await sandboxStatus(settings)).active) return hiddenTokensHint(settings, text);
  const isStrict = settings.sandbox === "strict";
  const isDenial =
    text === undefined || DENIAL.test(text) || (isStrict && NETWORK_DENIAL.test(text));
  if (!isDenial) return undefined;
  const lists = `read, write, env${isStrict ? ", sockets or hosts" : " or sockets"}`;
  return `The sandbox may be the cause: list what is needed in options.sandboxAllow (${lists}) in .rauf.json, or try --sandbox off.`;
}

function hiddenTokensHint(
  { sandbox, sandboxAllow }: SandboxSettings,
  text?: string,
): string | undefined {
  const hidden = sandbox === "off" ? [] : Object.keys(withoutTokens(sandboxAllow.env ?? []));
  if (hidden.length === 0 || (text !== undefined && !LOGIN_DENIAL.test(text))) return undefined;
  return `rauf hides ${someOf(hidden)} from commands: list what is needed in options.sandboxAllow.env in .rauf.json, or try --sandbox off.`;
}
