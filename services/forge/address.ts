import { execa } from "execa";

/** Where a remote's URL leads, without any user name or password in it. */
interface Address {
  hostname: string;
  /** Absent over SSH, where the port says nothing about the web server's. */
  origin?: string;
  /** Such as `/owner/name`. */
  path: string;
}

/** Absent for a folder on this machine. */
export async function addressOf(remoteUrl: string): Promise<Address | undefined> {
  const url = URL.parse(remoteUrl.replace(/^([^/:]+):(?!\/\/)\/?/, "ssh://$1/"));
  if (!url?.hostname) return undefined;
  const path = url.pathname.replace(/(\.git)?\/*$/, "");
  if (/^https?:$/.test(url.protocol)) return { hostname: url.hostname, origin: url.origin, path };
  return { hostname: await behindAlias(url.hostname), path };
}

/** The repository's owner and name, if the address is on this server. */
export function repositoryOn(server: string, address: Address) {
  const url = URL.parse(server);
  const isSame = address.origin
    ? url?.origin === address.origin
    : url?.hostname === address.hostname;
  const [, owner, repo] = /\/([^/]+)\/([^/]+)$/.exec(address.path) ?? [];
  return isSame && owner && repo ? { owner, repo } : undefined;
}

/** `ssh -G` prints the settings for a host, and does not connect. */
async function behindAlias(host: string): Promise<string> {
  const { stdout } = await execa("ssh", ["-G", "--", host], { reject: false });
  const hostname = /^hostname (.+)$/m.exec(stdout)?.[1] ?? host.toLowerCase();
  return hostname === "ssh.github.com" ? "github.com" : hostname;
}
