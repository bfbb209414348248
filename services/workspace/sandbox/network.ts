import type { Environment } from "../../../providers/provider.ts";
import { shellWord } from "../../../schemas/text.ts";
import { findProgram } from "./find-paths.ts";
import type { Proxy } from "./proxy.ts";

const SOCKET = "/run/rauf/proxy.sock";
/** Nothing that a project is likely to listen on, and below the ports that the kernel hands out. */
const PORT = 31_287;
const LOOPBACK = /^(localhost|127\.0\.0\.1):(\d+)$/;

/** A way onto the network: bubblewrap's arguments, and shell lines that run before the command. */
export interface Network {
  args: string[];
  preparation: string;
  env: Environment;
}

export const HOST_NETWORK: Network = { args: [], preparation: "", env: {} };

/** A network with its own ports, and no way out but the proxy. */
export function ownNetwork({ socket, token }: Proxy, hosts: string[]): Network {
  // Programs do not use a proxy for loopback, so a listed port of the machine is also opened here.
  const routes = new Map([[PORT, `UNIX-CONNECT:${SOCKET}`]]);
  for (const [host, , port] of hosts.map((each) => LOOPBACK.exec(each) ?? [])) {
    if (host)
      routes.set(Number(port), `PROXY:127.0.0.1:${host},proxyport=${PORT},proxyauth=srt:${token}`);
  }
  const address = `http://srt:${token}@127.0.0.1:${PORT}`;
  const variables = Object.entries({
    HTTP_PROXY: address,
    HTTPS_PROXY: address,
    ALL_PROXY: address,
    NO_PROXY: "localhost,127.0.0.1,::1",
  });
  return {
    args: ["--unshare-net", "--ro-bind", socket, SOCKET],
    preparation: [...routes].map(([port, target]) => forward(port, target)).join("\n"),
    env: {
      ...Object.fromEntries(variables),
      ...Object.fromEntries(variables.map(([name, value]) => [name.toLowerCase(), value])),
      NODE_USE_ENV_PROXY: "1",
    },
  };
}

/** Starts `socat`, and waits until the kernel lists its port. */
function forward(port: number, target: string): string {
  const socat = shellWord(findProgram("socat") ?? "socat");
  const listed = `:${port.toString(16).toUpperCase().padStart(4, "0")} `;
  return `${socat} TCP4-LISTEN:${port},bind=127.0.0.1,fork,backlog=256 ${target} >/dev/null 3>&- &
until grep -q '${listed}' /proc/net/tcp; do kill -0 $! || { echo "Could not open port ${port}" >&3; exit 1; }; sleep 0.005; done`;
}
