import { tmpdir } from "node:os";
import path from "node:path";
import { listDirectory } from "../../system/files.ts";

export const words = (text: string) => text.trim().split(/\s+/);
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
  clusters: [
    ...words(
      "~/.kube $KUBECONFIG ~/.minikube ~/.tsh $TEMPORAL_CONFIG_FILE $TEMPORAL_TLS_CLIENT_KEY_PATH",
    ),
    ...inConfig("helm temporalio"),
  ],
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
    ...words("Google/Chrome Firefox BraveSoftware temporalio").map(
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
