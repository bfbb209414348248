import { tmpdir } from "node:os";
import path from "node:path";
import type { Environment } from "../../../providers/provider.ts";
import { listDirectory } from "../../system/files.ts";

const words = (text: string) => text.trim().split(/\s+/);
const inConfig = (text: string) => words(text).map((name) => `$XDG_CONFIG_HOME/${name}`);

const HIDDEN = {
  keys: words(`~/.ssh ~/.gnupg $GNUPGHOME $SSH_AUTH_SOCK ~/.keychain $XDG_CONFIG_HOME/sops`),
  clouds: [
    ...words(`~/.aws ~/.azure ~/.boto ~/.s3cfg ~/.gsutil ~/.oci ~/.fly ~/.wrangler ~/.databrickscfg
      ~/.terraformrc ~/.terraform.d/credentials.tfrc.json ~/.pulumi/credentials.json ~/.vault-token
      ~/.config/gcloud $CLOUDSDK_CONFIG $GOOGLE_APPLICATION_CREDENTIALS $AZURE_CONFIG_DIR
      $AWS_CONFIG_FILE $AWS_SHARED_CREDENTIALS_FILE $AWS_WEB_IDENTITY_TOKEN_FILE
      $XDG_DATA_HOME/com.vercel.cli`),
    ...inConfig("doctl hcloud rclone netlify .wrangler configstore"),
  ],
  clusters: words(`~/.kube $KUBECONFIG ~/.minikube ~/.tsh $XDG_CONFIG_HOME/helm`),
  forges: [
    ...words(`~/.git-credentials ~/.git-credential-cache ~/.netrc $NETRC $GH_CONFIG_DIR
      $GLAB_CONFIG_DIR ~/.pypirc ~/.gem/credentials $CARGO_HOME/credentials
      $CARGO_HOME/credentials.toml`),
    ...inConfig("git/credentials gh hub glab-cli tea github-copilot"),
  ],
  browsers: [
    ...words("~/.mozilla ~/.librewolf ~/.thunderbird ~/.pki ~/.var/app"),
    ...words("~/snap/firefox ~/snap/chromium ~/snap/brave ~/snap/thunderbird"),
    ...inConfig(`mozilla google-chrome google-chrome-beta google-chrome-unstable chromium
      BraveSoftware microsoft-edge vivaldi opera Slack discord Signal Code Cursor`),
  ],
  keyrings: [
    ...words(`$XDG_DATA_HOME/keyrings $XDG_DATA_HOME/kwalletd $XDG_DATA_HOME/python_keyring
      ~/.password-store $PASSWORD_STORE_DIR ~/.1password`),
    ...inConfig("op 1Password Bitwarden"),
  ],
  shellHistory: words("~/.bash_history ~/.zsh_history $XDG_DATA_HOME/fish/fish_history"),
  daemons: words(`/run /var/run/docker.sock $XDG_RUNTIME_DIR $DOCKER_HOST $CONTAINER_HOST ~/.docker
    $DOCKER_CONFIG ~/.colima ~/.lima ~/.rd/docker.sock $XDG_CONFIG_HOME/containers/auth.json
    /var/snap/lxd/common/lxd /var/lib/lxd /var/lib/incus $TMUX ~/.screen $NVIM`),
  desktop: words("$DBUS_SESSION_BUS_ADDRESS $XAUTHORITY ~/.Xauthority /mnt/wslg"),
  macos: [
    ...words("Safari Cookies").map((name) => `~/Library/${name}`),
    ...words("Google/Chrome Firefox BraveSoftware").map(
      (name) => `~/Library/Application Support/${name}`,
    ),
  ],
};

/** Each is hidden from all but the command that may write its folder. */
export const AGENT_LOGINS = words(`~/.claude/.credentials.json $CLAUDE_CONFIG_DIR/.credentials.json
  ~/.codex/auth.json $CODEX_HOME/auth.json ~/.gemini/oauth_creds.json ~/.copilot/config.json
  $COPILOT_HOME/config.json ~/.pi/agent/auth.json $PI_CODING_AGENT_DIR/auth.json
  $GEMINI_CLI_HOME/.gemini/oauth_creds.json $XDG_DATA_HOME/opencode/auth.json`);

/** The sockets and tickets that programs leave in the temp folder. */
const IN_TEMP =
  /^(ssh-\w{6,12}$|tmux-\d+$|\.(X11|ICE)-unix$|dbus-|krb5cc_|vscode-.*\.sock$|emacs\d+$|nvim\.|zellij-\d+$|uscreens$|podman-run-|xauth_)/;

const HIDDEN_VARIABLES = Object.values({
  keys: "SSH_AUTH_SOCK SSH_AGENT_PID SSH_ASKPASS GIT_ASKPASS GPG_AGENT_INFO SOPS_AGE_KEY",
  clouds: `AWS_ACCESS_KEY_ID AWS_SECRET_* AWS_*TOKEN* AWS_*PROFILE AWS_CONTAINER_* AZURE_CLIENT_*
    AZURE_STORAGE_* AZURE_PASSWORD AZURE_*_TOKEN* ARM_CLIENT_* ARM_ACCESS_KEY GOOGLE_*CREDENTIALS
    GOOGLE_OAUTH_ACCESS_TOKEN CLOUDSDK_AUTH_* CLOUDFLARE_API_* DIGITALOCEAN_*TOKEN HCLOUD_TOKEN
    FLY_API_TOKEN HEROKU_API_KEY VERCEL_TOKEN NETLIFY_AUTH_TOKEN PULUMI_ACCESS_TOKEN TF_TOKEN_*`,
  clusters: "KUBECONFIG VAULT_TOKEN TEMPORAL_API_KEY TEMPORAL_TLS_*KEY*",
  forges: `GH_*TOKEN GITHUB_*TOKEN GITHUB_PAT COPILOT_GITHUB_TOKEN GITLAB_*TOKEN GL_TOKEN CI_JOB_TOKEN
    GITEA_*TOKEN FORGEJO_*TOKEN BITBUCKET_*TOKEN BITBUCKET_*PASSWORD AZURE_DEVOPS_EXT_PAT
    ACTIONS_RUNTIME_TOKEN ACTIONS_ID_TOKEN_* RAUF_*TOKEN`,
  keyrings: "OP_SESSION_* OP_SERVICE_ACCOUNT_TOKEN BW_SESSION",
  daemons: "DOCKER_HOST CONTAINER_HOST TMUX TMUX_PANE STY NVIM VSCODE_*",
  desktop: "DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS",
}).flatMap(words);
const FORGE_TOKEN = /\b(gh[opsur]_|github_pat_|glpat-)[\w-]{16,}/;

/** The user's credentials, and the sockets through which a command could act outside. */
export function hiddenPaths(): string[] {
  const inTemp = [...new Set(["/tmp", tmpdir(), process.env.TMUX_TMPDIR ?? "/tmp"])].flatMap(
    (folder) =>
      listDirectory(folder)
        .filter((name) => IN_TEMP.test(name))
        .map((name) => path.join(folder, name)),
  );
  return [...Object.values(HIDDEN).flat(), ...inTemp];
}

/** Removes the variables that hold or lead to credentials. `*` in a name matches any text. */
export function withoutCredentials(allowed: string[]): Environment {
  const [isHidden, isAllowed] = [matcher(HIDDEN_VARIABLES), matcher(allowed)];
  return Object.fromEntries(
    Object.entries(process.env)
      .filter(([name, value = ""]) => isHidden.test(name) || FORGE_TOKEN.test(value))
      .filter(([name]) => !isAllowed.test(name))
      .map(([name]) => [name, undefined]),
  );
}

function matcher(names: string[]): RegExp {
  const patterns = names.map((name) => name.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*"));
  return new RegExp(`^(${patterns.join("|")})$`);
}
