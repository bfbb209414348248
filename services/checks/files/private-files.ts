import * as fs from "node:fs";
import path from "node:path";
import type { Checkout } from "../../git/checkout.ts";
import { listIgnored, toText } from "../../git/status.ts";
import { secretsInText } from "../../system/secrets.ts";
import { DEPENDENCY_FOLDER, LOCK_FILE } from "../file-kinds.ts";
import { contentOf, ifReadable } from "./screening.ts";

const PRIVATE_NAME =
  /(?:^|\/)(?:\.env(?:rc)?(?:[._~-][^/]*)?|\.(?:npmrc|pypirc|netrc|pgpass|htpasswd|dev\.vars|git-credentials)|id_(?:rsa|dsa|ecdsa|ed25519)|[^/]+\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|tfvars|tfstate)|(?:[^/]*[._-])?(?:secrets?|credentials?|token|passwords?|(?:api)?key)(?:\.(?:txt|json|ya?ml|toml))?|\.?(?:secrets?|credentials|keys|ssh|aws)\/.+)(?:\.(?:bak|old|orig)|~)?$/i;
/** Private only if it holds a secret. */
const SETTINGS_NAME =
  /\.(?:json|ya?ml|toml|ini|cfg|conf|properties)$|(?:config|settings|local|secrets?|credentials?)[^/]*\.(?:[cm]?[jt]s|py|rb|php|sh)$/i;
/** Others' code and generated files, whose `key` and `token` are not the user's. */
const NOT_SEARCHED =
  /(?:^|\/)(?:\.git|\.rauf|\.?cache|\.yarn|worktrees|venv|vendor|Pods|dist|build|out|target|coverage)\/$/;
const LARGEST_PRIVATE_FILE = 256 * 1024;
/** For each ignored folder, nearest first. One with more holds data or build output. */
const MOST_ENTRIES = 1000;

export interface UserFiles {
  /** What git ignores in the checkout. A folder that is ignored whole ends with a slash. */
  ignored: string[];
  files: { path: string; content: Buffer; secrets: string[] }[];
}

/** Reads the files in which the user keeps secrets out of git, such as `.env` and keys. */
export async function readPrivateFiles({ top }: Checkout): Promise<UserFiles> {
  const ignored = (await listIgnored(top)).map(toText);
  const files = [...new Set(ignored.flatMap((entry) => filesUnder(top, entry)))]
    .filter((name) => (hasPrivateName(name) || SETTINGS_NAME.test(name)) && !LOCK_FILE.test(name))
    .flatMap((name) => {
      // A `.env` is often a link to one that several checkouts share.
      const file = ifReadable(() => fs.realpathSync(path.join(top, name)));
      const content = file && contentOf(file, LARGEST_PRIVATE_FILE);
      if (!content) return [];
      const secrets = secretsInText(content.toString(), hasPrivateName(name));
      return hasPrivateName(name) || secrets.length > 0 ? { path: name, content, secrets } : [];
    });
  return { ignored, files };
}

export function hasPrivateName(file: string): boolean {
  return PRIVATE_NAME.test(file) && !/[._-](?:example|sample|template|dist)\b[^/]*$/.test(file);
}

function filesUnder(top: string, entry: string): string[] {
  const found = [entry];
  for (const name of found) {
    if (found.length > MOST_ENTRIES) break;
    if (!name.endsWith("/") || DEPENDENCY_FOLDER.test(name) || NOT_SEARCHED.test(name)) continue;
    const inside = ifReadable(() => fs.readdirSync(path.join(top, name), { withFileTypes: true }));
    for (const each of inside?.slice(0, MOST_ENTRIES) ?? []) {
      found.push(name + each.name + (each.isDirectory() ? "/" : ""));
    }
  }
  return found.filter((name) => !name.endsWith("/"));
}
