import type { Environment } from "../../../providers/provider.ts";
import { words } from "./credentials.ts";

/** Without a sandbox, a cloud's tools that found no key would use the login in the user's files. */
const STAND_IN = "hidden-by-rauf";

/** These hold a credential. `*` matches any text. */
const CLOUD_KEYS = words(`AWS_ACCESS_KEY_ID AWS_SECRET_* AWS_*TOKEN AZURE_CLIENT_* AZURE_STORAGE_*
  AZURE_PASSWORD AZURE_*_TOKEN ARM_CLIENT_* ARM_ACCESS_KEY GOOGLE_CREDENTIALS CLOUDSDK_AUTH_*
  GOOGLE_OAUTH_ACCESS_TOKEN CLOUDFLARE_API_* DIGITALOCEAN_*TOKEN HCLOUD_TOKEN FLY_API_TOKEN
  HEROKU_API_KEY VERCEL_TOKEN NETLIFY_AUTH_TOKEN PULUMI_ACCESS_TOKEN TF_TOKEN_*`);
const TOKENS = Object.values({
  clusters: "VAULT_TOKEN TEMPORAL_API_KEY TEMPORAL_TLS_*KEY*",
  forges: `GH_*TOKEN GITHUB_*TOKEN GITHUB_PAT COPILOT_GITHUB_TOKEN GITLAB_*TOKEN GL_TOKEN CI_JOB_TOKEN
    GITEA_*TOKEN FORGEJO_*TOKEN BITBUCKET_*TOKEN BITBUCKET_*PASSWORD AZURE_DEVOPS_EXT_PAT
    ACTIONS_RUNTIME_TOKEN ACTIONS_ID_TOKEN_* RAUF_*TOKEN`,
  keyrings: "SOPS_AGE_KEY OP_SESSION_* OP_SERVICE_ACCOUNT_TOKEN BW_SESSION",
}).flatMap(words);
const FORGE_TOKEN = /\b(gh[opsur]_|github_pat_|glpat-)[\w-]{16,}/;

/** These lead to a login or a socket that only the sandbox can hide. */
const POINTERS = Object.values({
  keys: "SSH_AUTH_SOCK SSH_AGENT_PID SSH_ASKPASS GIT_ASKPASS GPG_AGENT_INFO",
  clouds: "AWS_*TOKEN* AWS_*PROFILE AWS_CONTAINER_* AZURE_*_TOKEN* GOOGLE_*CREDENTIALS KUBECONFIG",
  daemons: "DOCKER_HOST CONTAINER_HOST TMUX TMUX_PANE STY NVIM VSCODE_*",
  desktop: "DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS",
}).flatMap(words);

/** What keeps the user's credentials out of a command's environment where there is no sandbox. */
export function withoutTokens(allowed: string[]): Environment {
  const isCloudKey = matcher(CLOUD_KEYS);
  const names = namesToHide([...CLOUD_KEYS, ...TOKENS], allowed);
  return Object.fromEntries(
    names.map((name) => [name, isCloudKey.test(name) ? STAND_IN : undefined]),
  );
}

/** The same in the sandbox. */
export function withoutCredentials(allowed: string[]): Environment {
  const names = namesToHide([...CLOUD_KEYS, ...TOKENS, ...POINTERS], allowed);
  return Object.fromEntries(names.map((name) => [name, undefined]));
}

function namesToHide(hidden: string[], allowed: string[]): string[] {
  const [isHidden, isAllowed] = [matcher(hidden), matcher(allowed)];
  return Object.entries(process.env)
    .filter(([name, value]) => value && (isHidden.test(name) || FORGE_TOKEN.test(value)))
    .map(([name]) => name)
    .filter((name) => !isAllowed.test(name));
}

function matcher(names: string[]): RegExp {
  const patterns = names.map((name) => name.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*"));
  return new RegExp(`^(${patterns.join("|")})$`);
}
